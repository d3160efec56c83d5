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
