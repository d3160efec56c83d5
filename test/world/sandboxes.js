import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { here, realTools } from './paths.js';

export const CURSOR = { CURSOR_AGENT: '1', CURSOR_SANDBOX: 'native' };

const withVariables = (variables, argv) => ['env', ...Object.entries(variables).map((pair) => pair.join('=')), ...argv];
const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
export const shellLine = (argv) => argv.map(quote).join(' ');

const confine = (world, argv, { workspace }) => [
  'unshare',
  '-Urnm',
  'sh',
  join(here, 'cursor.sh'),
  world.top,
  workspace,
  ...argv,
];

/** Each turns a command into the same command inside a real OS sandbox. The last three need `test/real/tools`. */
export const SANDBOXES = {
  outside: (_, argv) => argv,
  unshare: (_, argv) => ['unshare', '-n', ...argv],
  unmarked: confine,
  cursor: (world, argv, options) => confine(world, withVariables(CURSOR, argv), options),
  /** Cursor's sandbox once the network permission is granted. */
  cursorOnline: (world, argv, options) => confine(world, withVariables(CURSOR, argv), options).with(1, '-Urm'),
  bubblewrap(world, argv, { workspace }) {
    const guarded = ['.git/config', '.git/hooks'].map((name) => join(workspace, name)).filter(existsSync);
    const mounts = [
      '--ro-bind',
      '/',
      '/',
      '--dev',
      '/dev',
      ...[world.tmp, workspace].flatMap((path) => ['--bind', path, path]),
    ];
    return [
      'bwrap',
      '--unshare-net',
      ...mounts,
      ...guarded.flatMap((path) => ['--ro-bind', path, path]),
      ...withVariables(CURSOR, argv),
    ];
  },
  codex(_, argv, { network }) {
    const settings = [
      'sandbox_mode="workspace-write"',
      ...(network ? ['sandbox_workspace_write.network_access=true'] : []),
    ];
    return [join(realTools, 'codex'), 'sandbox', ...settings.flatMap((setting) => ['-c', setting]), '--', ...argv];
  },
  claude(world, argv, { workspace, settings = {} }) {
    const file = join(world.tmp, `srt-${process.hrtime.bigint()}.json`);
    const { network = {}, filesystem = {} } = settings;
    const allowWrite = [workspace, world.tmp, ...(filesystem.allowWrite ?? [])];
    const full = {
      network: { allowedDomains: [], deniedDomains: [], ...network },
      filesystem: { denyRead: [], denyWrite: [], ...filesystem, allowWrite },
    };
    writeFileSync(file, JSON.stringify(full));
    return [join(realTools, 'srt'), '-s', file, '-c', shellLine(withVariables({ TMPDIR: world.tmp }, argv))];
  },
};
