import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { here, realTools } from './paths.js';

export const CURSOR = { CURSOR_AGENT: '1', CURSOR_SANDBOX: 'native' };

const withVariables = (variables, argv) => ['env', ...Object.entries(variables).map((pair) => pair.join('=')), ...argv];
const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
export const shellLine = (argv) => argv.map(quote).join(' ');

const confine = (top, workspace, argv) => ['unshare', '-Urnm', 'sh', join(here, 'confine.sh'), top, workspace, ...argv];

/** A stand-in, which `npm run test:cursor` compares with the real one. */
function cursor(network, world, argv, { workspace }) {
  world.startCursor();
  const writable = [workspace, world.tmp, '/tmp', '/dev'];
  return confine('', workspace, [
    'perl',
    join(here, 'cursor.pl'),
    network,
    ...writable,
    '--',
    ...withVariables(CURSOR, argv),
  ]);
}

/** Each turns a command into the same command inside a real OS sandbox. The last three need `test/real/tools`. */
export const SANDBOXES = {
  outside: (_, argv) => argv,
  unshare: (_, argv) => ['unshare', '-n', ...argv],
  unmarked: (world, argv, { workspace }) => confine(world.top, workspace, argv),
  cursor: (...given) => cursor('offline', ...given),
  /** Cursor's sandbox once the network permission is granted. */
  cursorOnline: (...given) => cursor('online', ...given).with(1, '-Urm'),
  bubblewrap(world, argv, { workspace }) {
    world.startCursor();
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
  claude(world, argv, { workspace, settings = {}, asks = false }) {
    const file = join(world.tmp, `srt-${process.hrtime.bigint()}.json`);
    const { network = {}, filesystem = {} } = settings;
    const allowWrite = [workspace, world.tmp, ...(filesystem.allowWrite ?? [])];
    const full = {
      network: { allowedDomains: [], deniedDomains: [], ...network },
      filesystem: { denyRead: [], denyWrite: [], ...filesystem, allowWrite },
    };
    writeFileSync(file, JSON.stringify(full));
    // rw reads from Claude Code's settings which hosts are allowed, and whether the person is asked. Bare srt asks nobody.
    const sandbox = { network: { strictAllowlist: !asks, ...network } };
    world.write(join(world.home, '.claude/settings.json'), JSON.stringify({ sandbox }));
    // Its session's transcript, in which nothing has been asked.
    world.write(join(world.home, '.claude/projects/app/srt.jsonl'), '');
    const variables = { TMPDIR: world.tmp, CLAUDE_CODE_CHILD_SESSION: '1', CLAUDE_CODE_SESSION_ID: 'srt' };
    return [join(realTools, 'srt'), '-s', file, '-c', shellLine(withVariables(variables, argv))];
  },
};
