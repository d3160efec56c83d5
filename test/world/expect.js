import assert from 'node:assert/strict';

export const PERMISSION = {
  cursor: /required_permissions: \['full_network'\] \('network' in builds of 2025\)/,
  bubblewrap: /required_permissions: \['full_network'\]/,
  codex: /sandbox_permissions: "require_escalated"/,
  claude: /allowed_domains: \[|dangerouslyDisableSandbox: true/,
  unmarked: /the sandbox's network permission/,
  unshare: /if this is a sandbox, rerun with the sandbox's network permission/,
};

/** Advice is at most six lines, and comes after the tool's own output. */
export function assertAdvice({ advice, stderr, said, all }, ...patterns) {
  assert.ok(advice.length >= 1 && advice.length <= 6, all);
  assert.ok(stderr.endsWith(`${said}\n`), all);
  for (const pattern of patterns) {
    if (typeof pattern === 'string') assert.ok(said.includes(pattern), `${pattern} is not in:\n${all}`);
    else assert.match(said, pattern, `${pattern} is not in:\n${all}`);
  }
}

export async function assertSilent(world, result) {
  assert.deepEqual(result.advice, [], result.all);
  assert.deepEqual(await world.entries(), []);
}

/** The main job in one sandbox: both pushes of a release are explained and queued, and a flush delivers them. */
export async function assertReleaseIsQueued(world, sandbox) {
  const commit = await world.commit();
  await world.plain('git tag -a v0.2.4.8+1 -m release');
  for (const ref of ['main', 'v0.2.4.8+1']) {
    const result = await world.queue(`git push origin ${ref}`, { in: sandbox });
    assert.match(result.stderr, /^fatal: unable to access 'http:\/\/git\.example\.test/m);
    assertAdvice(
      result,
      'git.example.test',
      PERMISSION[sandbox],
      /NOT pushed\. Queued as [0-9a-f]{8}: /,
      "user's next shell",
    );
    assert.equal(/tag v0\.2\.4\.8\+1 is on that commit and is not queued yet/.test(result.said), ref === 'main');
  }
  assert.equal(await world.ok('git status --porcelain'), '');
  assert.deepEqual(
    (await world.entries({ in: sandbox })).map(({ state }) => state),
    ['ready', 'ready'],
  );
  await world.ok('rw-flush');
  const tag = await world.plain('git rev-parse v0.2.4.8+1');
  assert.deepEqual(await world.remoteRefs(), { 'refs/heads/main': commit, 'refs/tags/v0.2.4.8+1': tag });
  assert.deepEqual(await world.entries(), []);
}
