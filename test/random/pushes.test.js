import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { assertLikePlainGit } from '../world/twin.js';
import { World } from '../world/world.js';

const branch = fc.constantFrom('main', 'dev', 'topic/x');
const tag = fc.constantFrom('v1', 'v2');

const step = fc.oneof(
  branch.map((name) => `git checkout -q ${name} && git commit -q --allow-empty -m "$(git rev-list --all --count)"`),
  fc.tuple(branch, branch).map(([into, from]) => `git checkout -q ${into} && git merge -q --no-ff --no-edit ${from}`),
  branch.map((name) => `git push -q origin ${name}`),
  fc.tuple(tag, branch).map(([name, at]) => `git tag -f -a -m moved ${name} ${at}`),
);

const refspec = fc.oneof(
  branch,
  tag,
  branch.map((name) => `${name}:refs/heads/copy/${name}`),
);
// With -u and one branch going to two places, git's choice of upstream depends on the order of the remote's refs.
const sourceOf = (spec) => spec.split(':')[0];
const push = fc
  .tuple(
    fc.subarray(['-u', '--follow-tags', '--atomic']),
    fc.oneof(
      fc.constantFrom('--all', '--tags', 'HEAD'),
      fc.uniqueArray(refspec, { minLength: 1, maxLength: 3, selector: sourceOf }).map((specs) => specs.join(' ')),
    ),
  )
  .map(([options, what]) => `git push ${options.join(' ')} origin ${what}`);

test('random histories and pushes end as they do with plain git', async (t) => {
  let changes = 0;
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 3, maxLength: 9 }),
    fc.array(push, { minLength: 1, maxLength: 3 }),
    async (steps, pushes) => {
      const world = await World.create(t);
      await world.plain(
        ['git branch dev', 'git branch topic/x', 'git tag v1', 'git tag -a v2 -m v2', ...steps].join(' && '),
      );
      const { hasChanged, plain } = await assertLikePlainGit(world, pushes.join('; '));
      assert.equal(plain.code, 0, plain.all);
      changes += Number(hasChanged);
    },
  );
  await fc.assert(property, { seed: 20_261, numRuns: 15, endOnFailure: true });
  assert.ok(changes >= 10, `only ${changes} runs pushed anything`);
});
