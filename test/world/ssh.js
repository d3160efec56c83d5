import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { until } from './terminal.js';

/** A real sshd behind the alias `forge`, and a commit to push. The key is on disk, or with `inAgent` only in a real ssh-agent. */
export async function addSshRemote(world, { inAgent, port }) {
  const at = (name) => join(world.base, name);
  const background = (argv) => {
    const child = spawn(argv[0], argv.slice(1), { env: world.env, stdio: 'ignore' });
    world.onClose(() => child.kill());
  };
  await world.plain('for key; do ssh-keygen -q -t ed25519 -N "" -f "$key"; done', at('host'), at('key'));
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${at('host')}`,
    `AuthorizedKeysFile ${at('key.pub')}`,
    'StrictModes no',
    'PidFile none',
    'PasswordAuthentication no',
    'KbdInteractiveAuthentication no',
  ];
  // As root, sshd would want to change to another user, which this namespace does not have.
  background([
    'unshare',
    '--map-user=1000',
    '--map-group=1000',
    '/usr/sbin/sshd',
    '-D',
    '-f',
    world.write(at('sshd_config'), settings.join('\n')),
  ]);
  const client = `Host forge\nHostName ssh.example.test\nPort ${port}\nUser git\nIdentityFile ${at('key')}\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nLogLevel ERROR\n`;
  world.write(join(process.env.HOME, '.ssh/config'), client);
  if (inAgent) {
    world.env.SSH_AUTH_SOCK = at('agent.sock');
    background(['ssh-agent', '-D', '-a', at('agent.sock')]);
    await until(() => world.exists(at('agent.sock')));
    await world.plain('ssh-add -q "$1" && rm "$1"', at('key'));
  }
  await world.plain('git remote set-url origin "forge:$1" && git commit -q --allow-empty -m new', world.bare());
  return { key: at('key.pub') };
}
