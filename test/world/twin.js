import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';

/** Both ends of a push: every remote's refs, the local refs, and the upstream settings. */
function bothEnds(world, cwd) {
  const script = `for remote in "$1"/*.git; do echo "\${remote##*/}"; git --git-dir "$remote" for-each-ref; done
    cat "$1"/options 2>/dev/null; echo local; git -C "$2" for-each-ref; git -C "$2" config --get-regexp '^branch\\.' || true`;
  return world.plain(script, world.remotes, cwd);
}

/**
 * Runs a push with plain git, puts everything back, then has it queued and flushed, and demands the same at both ends.
 * `flush` replaces the unasked replay; `between` happens while the push waits.
 */
export async function assertLikePlainGit(world, command, { flush, between, repo = '.', ...options } = {}) {
  const saved = `${world.base}/saved`;
  const copy = (from, to) => (
    rmSync(to, { recursive: true, force: true }),
    cpSync(from, to, { recursive: true, verbatimSymlinks: true })
  );
  copy(world.top, saved);
  const before = await bothEnds(world, repo);
  const plain = await world.run(command, { cwd: options.cwd, env: { ...options.env, PATH: world.plainPath } });
  const expected = await bothEnds(world, repo);
  copy(saved, world.top);

  const queued = await world.run(command, { in: 'cursor', ...options });
  assert.equal(queued.code, 75, `${command}\n${queued.all}`);
  assert.equal(await bothEnds(world, repo), before);
  await between?.();
  const flushed = await (flush ? flush() : world.run('rw-flush', { cwd: repo, env: options.env }));
  const story = `${command}\n${plain.all}\n${queued.all}\n${flushed.all ?? flushed.text}`;
  assert.equal(await bothEnds(world, repo), expected, story);
  if (plain.code === 0) assert.equal(flushed.code, 0, story);
  return { hasChanged: before !== expected, plain, flushed };
}
