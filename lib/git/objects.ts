import { linesOf } from '../base/text.js';
import { mustSucceed, type Git } from './command.js';

export interface GitObject {
  oid: string;
  type: string;
  /** One character for each byte. */
  content: string;
}

const asInput = (names: readonly string[]): string => names.map((name) => `${name}\n`).join('');

/** In bytes. A missing object is left out. */
export async function sizesOf(git: Git, oids: readonly string[]): Promise<Map<string, number>> {
  if (oids.length === 0) return new Map();
  const listing = await mustSucceed(
    git(['cat-file', '--batch-check=%(objectname) %(objectsize)'], { input: asInput(oids) }),
  );
  const rows = linesOf(listing).map((line) => line.split(' ') as [string, string]);
  return new Map(rows.flatMap(([oid, size]) => (size === 'missing' ? [] : [[oid, Number(size)]])));
}

/** By the names that were given. A missing object is left out. */
export async function readObjects(git: Git, names: readonly string[]): Promise<Map<string, GitObject>> {
  const objects = new Map<string, GitObject>();
  if (names.length === 0) return objects;
  const output = await mustSucceed(git(['cat-file', '--batch'], { input: asInput(names), encoding: 'latin1' }));
  let at = 0;
  for (const name of names) {
    const start = output.indexOf('\n', at) + 1;
    const [oid = '', type = '', size] = output.slice(at, start - 1).split(' ');
    at = size === undefined ? start : start + Number(size) + 1;
    if (size !== undefined) objects.set(name, { oid, type, content: output.slice(start, at - 1) });
  }
  return objects;
}
