import { linesOf } from '../base/text.js';

/** One ref's row in the output of `git push --porcelain`. */
export interface PushRow {
  rejected: boolean;
  source: string;
  destination: string;
  summary: string;
}

export function parsePushRows(stdout: string): PushRow[] {
  return linesOf(stdout).flatMap((line) => {
    const [, flag, source = '', destination = '', summary = ''] =
      /^([ +\-*!=])\t(.*):([^:\t]+)\t(.*)$/.exec(line) ?? [];
    return flag === undefined ? [] : [{ rejected: flag === '!', source, destination, summary }];
  });
}
