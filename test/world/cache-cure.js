import assert from 'node:assert/strict';

/** Runs the cure in this advice as it is written, then the command. That must fill a cache of which git adds nothing. */
export async function followCacheCure(world, advice, command, options) {
  const [, cure] = /first run `(.+?)`/.exec(advice) ?? assert.fail(advice);
  await world.ok(`${cure} && ${command}`, options);
  assert.notEqual(await world.plain('find .cache -type f ! -name .gitignore | head -1'), '');
  assert.equal(await world.plain('git add -A && git ls-files .cache'), '');
}
