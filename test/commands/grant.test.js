import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { World } from '../world/world.js';

const FILE = '.cursor/sandbox.json';

test('a recorded denial becomes one line in the settings, after a yes from a person', async (t) => {
  const world = await World.create(t);
  const before =
    '{\n  // ours\n  "networkPolicy": {\n    "allow": [\n      "a.example.test"\n    ]\n  },\n  "type": "workspace_readwrite"\n}\n';
  world.write(FILE, before);
  await world.queue('git push');
  assert.match(await world.ok('rw grant --dry-run'), /^\+ +"git\.example\.test"$/m);
  await world.expectExit(1, 'rw grant', { input: 'y\n' });
  assert.equal((await world.answer([], 'rw grant', { env: { CURSOR_AGENT: '1' } })).code, 1);
  await world.answer([''], 'rw grant');
  assert.equal(world.read(FILE), before);
  await world.answer(['y'], 'rw grant');
  assert.equal(world.read(FILE), before.replace('"a.example.test"', '$&,\n      "git.example.test"'));
  assert.match(await world.ok('rw grant'), /nothing to add/);
});

test('a file that cannot be parsed, or that is a link out of the project, is refused', async (t) => {
  const world = await World.create(t);
  await world.queue('git push');
  world.write(FILE, '{\n"networkPolicy": ');
  assert.match(
    (await world.expectExit(1, 'rw grant --dry-run')).said,
    /sandbox\.json: .* on line 2\. It was not changed/,
  );
  fs.rmSync(world.path(FILE));
  fs.symlinkSync('../../.gitconfig', world.path(FILE));
  assert.match((await world.expectExit(1, 'rw grant --dry-run')).said, /is a link/);
});

test('forged records get no wildcard, no home folder, and no place with keys, start-up files or programs', async (t) => {
  const world = await World.create(t);
  world.script('../.tool/run', '');
  world.write('../other/.git/HEAD', '');
  world.write('../.ssh/config', '');
  fs.symlinkSync('../.ssh', world.path('innocent'));
  world.env.PATH += `:${world.home}/.custom/exe`;
  const inHome = ['', '.', '..', '.ssh', '.SSH/x', '.cache/../.ssh', '.gnupg', '.aws', '.bashrc', '.zshrc.d', '.config', '.config/fish', '.local', '.local/bin',
    '.local/share', '.local/share/rw-flush', '.local/state/rw-flush/x', '.codex', '.nvm/x', '.npm/_npx', '.cache', '.cache/*', 'bin', 'Library/LaunchAgents',
    '.tool', '.custom', 'other/src', 'my äpp/innocent', 'my äpp/.git/hooks']; // prettier-ignore
  const paths = [
    ...inHome.map((name) => `${world.home}/${name}`),
    '/',
    '/etc/cron.d',
    '/usr/local/lib',
    '/tmp',
    '~',
    'relative',
  ];
  const records = [
    ...paths.flatMap((resource) => ['write', 'read'].map((capability) => ({ capability, resource, isFolder: true }))),
    { capability: 'write', resource: `${world.home}/file`, isFolder: false },
    ...['*', '*.example.test', '0.0.0.0/0', 'a b', ''].map((resource) => ({
      capability: 'network',
      resource,
      isFolder: false,
    })),
    ...['git-write', 'unix-socket'].map((capability) => ({
      capability,
      resource: '/run/docker.sock',
      isFolder: false,
    })),
    { capability: 'write', resource: `${world.home}/.cache/app/deep/file`, isFolder: false },
  ];
  records.forEach((record, index) =>
    world.write(`.git/rw/denials/${index}.json`, JSON.stringify({ version: 1, agent: 'cursor', ...record })),
  );
  await world.answer(['y'], 'rw grant');
  assert.deepEqual(JSON.parse(world.read(FILE)), { additionalReadwritePaths: [`${world.home}/.cache/app`] });
});
