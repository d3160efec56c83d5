import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isPlainlySafe } from '../../../build/trust/programs.js';

const SAFE = {
  'credential.helper': [
    '',
    'osxkeychain',
    'store',
    'store --file=~/.creds',
    'cache --timeout=3600',
    'manager',
    '/usr/lib/git-core/git-credential-libsecret',
  ],
  'credential.https://git.example.test.helper': [
    '!gh auth git-credential',
    '!/opt/homebrew/bin/gh auth git-credential',
  ],
  'core.sshcommand': ['ssh -i ~/.ssh/work -o IdentitiesOnly=yes', 'ssh -p 2222'],
  'http.sslverify': ['false'],
};
const UNSAFE = {
  'credential.helper': [
    '!sh h.sh',
    'store; sh x',
    'store $(x)',
    'mine',
    '!/srv/app/gh auth git-credential',
    'store --file=/srv/app/c',
    'store\nx',
  ],
  'core.sshcommand': [
    'ssh -F /srv/app/config',
    'ssh -F config',
    'ssh -o ProxyCommand=x',
    '/tmp/ssh',
    'ssh -F /var/tmp/config',
    '/dev/shm/ssh',
    '/proc/1/cwd/ssh',
  ],
  'core.askpass': ['ask'],
  'remote.origin.receivepack': ['sh x'],
};

test("only the usual helpers and a plain ssh pass as a repository's own setting", () => {
  for (const [table, expected] of [
    [SAFE, true],
    [UNSAFE, false],
  ])
    for (const [key, values] of Object.entries(table))
      for (const value of values) assert.equal(isPlainlySafe({ key, value }, ['/srv/app']), expected, value);
});

test('a program in /tmp is not plainly safe, even where the home folder lies there', (t) => {
  const { HOME } = process.env;
  t.after(() => (process.env.HOME = HOME));
  process.env.HOME = '/tmp/home';
  assert.equal(isPlainlySafe({ key: 'core.sshcommand', value: '~/bin/ssh' }, ['/srv/app']), false);
});
