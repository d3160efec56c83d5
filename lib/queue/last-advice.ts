// A copy of what a wrapper last said, for the hook of an agent that cuts long output. The sandbox can write it.

import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { lstat } from '../gate/look.js';
import { readText } from '../gate/read.js';
import { printable } from '../gate/show.js';
import { writeAtomically } from '../gate/write.js';
import type { Repository } from '../git/repository.js';
import { FORMAT_VERSION, parseVersioned, Version } from '../user/stored.js';
import { isBehindLink, readablePlaces, writeSomewhere } from './places.js';

const LastAdvice = v.object({ version: Version, lines: v.array(v.string()) });

export function keepAdvice(repository: Repository, lines: readonly string[]): void {
  const text = `${JSON.stringify({ version: FORMAT_VERSION, lines: lines.map(printable) })}\n`;
  attempt(() =>
    writeSomewhere(repository, 'advice', (folder) => writeAtomically(join(folder, 'last.json'), text, { sync: false })),
  );
}

/** `since` is in milliseconds. `key` is the same only for the same piece of advice. */
export function adviceSince(repository: Repository, since: number): { lines: string[]; key: string } | undefined {
  for (const place of readablePlaces(repository).filter((one) => !isBehindLink(one, 'advice'))) {
    const file = join(place.folder, 'advice/last.json');
    const time = lstat(file)?.mtimeMs ?? 0;
    const advice = time >= since && attempt(() => parseVersioned(LastAdvice, readText(file, 2 ** 16)));
    if (advice) return { lines: advice.lines, key: `${file} ${time}` };
  }
  return undefined;
}
