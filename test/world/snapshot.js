import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';

/** Every path under a folder, with its bytes and mode, or where it leads. */
export function snapshot(folder, prefix = '') {
  return Object.fromEntries(
    fs.readdirSync(folder).flatMap((name) => {
      const path = join(folder, name);
      const stats = fs.lstatSync(path);
      if (stats.isDirectory())
        return [[prefix + name, 'folder'], ...Object.entries(snapshot(path, `${prefix}${name}/`))];
      return [
        [
          prefix + name,
          stats.isSymbolicLink() ? fs.readlinkSync(path) : `${stats.mode} ${fs.readFileSync(path, 'latin1')}`,
        ],
      ];
    }),
  );
}

/** Compares two snapshots, and shows only the paths that differ. */
export function assertSameFiles(actual, expected) {
  const differing = (one, other) => Object.fromEntries(Object.entries(one).filter(([path, is]) => other[path] !== is));
  assert.deepEqual(differing(actual, expected), differing(expected, actual));
}
