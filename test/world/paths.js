import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const here = dirname(fileURLToPath(import.meta.url));
export const checkout = join(here, '../..');
export const realTools = join(checkout, 'test/real/tools/node_modules/.bin');

export const agentTools = join(checkout, 'test/agents/tools/node_modules/.bin');

const folderOf = (tool) =>
  process.env.PATH.split(':').find(
    (folder) => existsSync(join(folder, tool)) && !existsSync(join(folder, '.rw-wrappers')),
  );

/** This Node, this git and the system's programs: none of the developer's own wrappers or shims. */
export const systemPath = [
  ...new Set([dirname(process.execPath), folderOf('git'), '/usr/bin', '/bin', '/usr/sbin', '/sbin']),
]
  .filter(Boolean)
  .join(':');
