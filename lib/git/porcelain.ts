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

const PASSING_FAULT =
  /\((failed to (update|lock|write|delete)|cannot lock|unpacker error|incorrect old value|Internal)/;

/** What git's summary of a rejected ref means. */
export function whyRejected(summary: string): 'behind' | 'stale-lease' | 'tag-exists' | 'rule' | 'other' {
  if (summary.startsWith('[remote rejected]')) return PASSING_FAULT.test(summary) ? 'other' : 'rule';
  if (/\((fetch first|non-fast-forward)\)/.test(summary)) return 'behind';
  if (summary.includes('(stale info)')) return 'stale-lease';
  return summary.includes('(already exists)') ? 'tag-exists' : 'other';
}
