import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';

const MOUNT = 'cp -a /etc/. "$0" 2>/dev/null; cp -R "$1"/. "$0" && mount --bind "$0" /etc && shift && exec "$@"';

/** The command, where /etc has these files too. No other process sees them. */
export function withEtc(world, files, command) {
  const [copy, more] = ['etc-', 'more-'].map((name) => mkdtempSync(join(world.base, name)));
  for (const [name, text] of Object.entries(files)) world.write(join(more, name), text);
  return [
    'unshare',
    '-m',
    'sh',
    '-c',
    MOUNT,
    copy,
    more,
    ...(Array.isArray(command) ? command : ['sh', '-c', command]),
  ];
}
