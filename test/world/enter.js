// Runs a script in a private network: node enter.js [--near-mac] SCRIPT [ARG…].
// It needs no root, and reaches nothing outside.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepareNearMac } from '../mac/prepare.js';
import { layOut } from './lay-out.js';
import { checkout, here, systemPath } from './paths.js';

function whatIsMissing() {
  if (process.platform !== 'linux') return 'Linux namespaces, which this system does not have. Use Linux or WSL 2';
  const has = (tool) => spawnSync('sh', ['-c', 'command -v "$0"', tool], { env: { PATH: systemPath } }).status === 0;
  const lacking = ['git', 'bash', 'unshare', 'mount', 'script', 'perl'].filter((tool) => !has(tool));
  if (lacking.length > 0) return `${lacking.join(', ')}. On Debian: apt-get install git util-linux bsdutils mount perl`;
  const { status, stderr } = spawnSync('unshare', ['-Urnm', 'true'], { encoding: 'utf8' });
  if (status !== 0)
    return `unprivileged user namespaces (${stderr.trim()}). On Ubuntu 24.04: sysctl kernel.apparmor_restrict_unprivileged_userns=0`;
  return spawnSync('perl', [join(here, 'cursor.pl'), 'offline', '--', 'true']).status === 0
    ? undefined
    : 'Landlock, from Linux 5.19';
}

const missing = whatIsMissing();
if (missing && process.argv.length === 3 && process.argv[2].endsWith('run-tests.js')) {
  const { status } = spawnSync(process.execPath, [join(here, 'run-unit-tests.js')], { stdio: 'inherit' });
  console.error(`\nOnly the unit tests ran. Left out: the end-to-end tests, which need ${missing}.`);
  // CI must run everything.
  process.exit(process.env.CI ? 1 : (status ?? 1));
}
if (missing) {
  console.error(`No sandbox can be made here. It needs ${missing}.`);
  process.exit(1);
}

const isNearMac = process.argv[2] === '--near-mac';
const script = process.argv.slice(isNearMac ? 3 : 2);
const root = layOut('/var/tmp');
// Sandboxes can write to the temporary folders, and rw runs nothing from there. So the world is mounted on an empty folder.
const seenAt =
  ['/srv', '/opt', '/media', '/mnt', '/boot'].find(
    (folder) => existsSync(folder) && readdirSync(folder).length === 0,
  ) ?? '/media';

if (isNearMac) prepareNearMac(root, seenAt);

// The world gets a /tmp of its own, as Codex keeps a folder there for each user id. What the run needs of the real one stays.
mkdirSync(join(root, 'tmp'));
for (const path of [checkout, ...systemPath.split(':'), ...script]) {
  const [folder] = /^\/tmp\/[^/]+/.exec(path) ?? [];
  if (folder) mkdirSync(join(root, folder), { recursive: true });
}

// ssh takes its home folder from the password file, not from HOME.
const account = (name, id) => `${name}:x:${id}:${id}::${join(seenAt, 'account')}:/bin/sh\n`;
writeFileSync(join(root, 'passwd'), account('root', 0) + account('git', 1000));
writeFileSync(join(root, 'resolv.conf'), 'nameserver 127.0.0.1\noptions timeout:1 attempts:1\n');
writeFileSync(join(root, 'nsswitch.conf'), 'passwd: files\ngroup: files\nhosts: files dns\n');

const env = {
  PATH: systemPath.replace(/(?<=^|:)\/tmp\//g, `${seenAt}/tmp/`),
  HOME: join(seenAt, 'account'),
  LANG: 'C.UTF-8',
  RW_WORLD: seenAt,
  ...(isNearMac && { RW_NEAR_MAC: '1' }),
  TERM: process.env.TERM ?? 'dumb',
};
const inside = [
  'sh',
  join(here, 'network.sh'),
  root,
  process.execPath.replace(/^\/tmp\//, `${seenAt}/tmp/`),
  join(here, 'host.js'),
  ...script,
];
// The PID namespace ends every server and shell of a run along with it.
const child = spawn('unshare', ['-Urnmpf', '--mount-proc', '--kill-child', ...inside], { env, stdio: 'inherit' });
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill('SIGKILL'));
child.on('exit', (code) => {
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  process.exit(code ?? 1);
});
