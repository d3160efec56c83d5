// What only a current git can do. `.ci/newer` runs these.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLikePlainGit } from '../world/twin.js';
import { World } from '../world/world.js';

// Each is [the command, what is set up first]. $1 is a second remote's URL.
const FORMS = {
  'a group of remotes': ['git push both main', 'git remote add fork "$1" && git config remotes.both "origin fork"'],
  'alias.NAME.command': ['git Ship main', 'git config alias.Ship.command "push origin"'],
  'an empty URL, which clears those before it': [
    'git push',
    'git push -q "$1" main~:refs/heads/main && git config --add remote.origin.url "" && git config --add remote.origin.url "$1"',
  ],
};

for (const [name, [command, setUp]] of Object.entries(FORMS)) {
  test(`${name}: queued and flushed, it leaves what plain git leaves`, async (t) => {
    const world = await World.create(t, { init: false });
    await world.plain(`git commit -q --allow-empty -m new && ${setUp}`, await world.addRemote('second'));
    await world.ok("rw init --only '*'");
    assert.ok((await assertLikePlainGit(world, command, { flush: () => world.sayYes() })).hasChanged);
  });
}

test('hooks from the configuration run when git would run them', async (t) => {
  const world = await World.create(t);
  await world.commit();
  await world.plain(`git config hook.x.event pre-push && git config hook.x.command 'echo configured >>"$OUT"; :'`);
  world.script('.git/hooks/pre-push', 'echo file >>"$OUT"');
  for (const setting of ['a.b=c', 'hook.pre-push.enabled=false', 'hook.x.enabled=no', 'hook.x.event=']) {
    await world.ok(`git -c ${setting} push --dry-run`, { env: { OUT: 'plain' } });
    await world.queue(`git -c ${setting} push`, { env: { OUT: 'wrapped' } });
    assert.equal(world.read('wrapped'), world.read('plain'), setting);
  }
  assert.equal(world.read('plain').match(/configured/g).length, 1);
});
