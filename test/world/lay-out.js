import { cpSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from './paths.js';

/** Makes a throwaway folder for one run, with the package in it as a global install lays it out. */
export function layOut(parent) {
  const root = realpathSync(mkdtempSync(join(parent, 'rw-')));
  for (const name of ['package.json', 'bin', 'dist', 'hooks'])
    cpSync(join(checkout, name), join(root, 'prefix/lib/node_modules/rw-flush', name), { recursive: true });
  for (const name of ['prefix/bin', 'account']) mkdirSync(join(root, name));
  for (const name of ['rw', 'rw-flush'])
    symlinkSync(`../lib/node_modules/rw-flush/bin/${name}`, join(root, 'prefix/bin', name));
  return root;
}
