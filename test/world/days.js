// Random working days. Every push is made twice: through rw in a sandbox, and at once, with plain git, to a twin remote.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { teammatePushes } from './remote.js';
import { until } from './terminal.js';
import { World } from './world.js';

const BRANCHES = ['main', 'dev'];
const ACTIONS = [
  'commit',
  'commit',
  'amend',
  'amend',
  'rebase',
  'tag',
  'push',
  'push',
  'push',
  'force',
  'teammate',
  'flush',
  'kills',
  'kills',
];
const step = fc.record({
  action: fc.constantFrom(...ACTIONS),
  branch: fc.constantFrom(...BRANCHES),
  andPush: fc.boolean(),
  phase: fc.nat(99),
});
const day = fc.array(step, { minLength: 10, maxLength: 14 });

const usesHome = (world, pid) => {
  try {
    return fs.readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`HOME=${world.home}\0`);
  } catch {
    return false;
  }
};

class Day {
  story = [];
  kills = 0;
  /** Branches whose next push needs a force, and those with a teammate's commit that has not been fetched. */
  rewritten = new Set();
  unfetched = new Set();

  constructor(world) {
    this.world = world;
  }

  async push(options, ref) {
    await this.world.plain(`git push -q ${options} twin ${ref} || true`);
    await this.world.queue(`git push ${options} origin ${ref}`, { in: 'unshare' });
  }

  /** Kills one flush after another, each a little later, until one finishes; with `stopsEarly`, perhaps before. */
  async killFlushes(phase, { stopsEarly }) {
    for (
      let ms = 60 + phase / 4;
      this.world.entryFiles().length > 0 && (!stopsEarly || ms < 100 + 3 * phase);
      ms *= 1.22
    ) {
      const { child, result } = this.world.start(['rw-flush']);
      await Promise.race([sleep(ms), result]);
      if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
      if ((await result).signal !== 'SIGKILL') break;
      this.kills++;
    }
    // Git runs in a session of its own, and finishes what it has begun.
    await until(() => !fs.readdirSync('/proc').some((pid) => usesHome(this.world, pid)));
  }

  async play({ action, branch, andPush, phase }) {
    const { world, rewritten, unfetched } = this;
    const name = `n${this.story.push(`${action} ${branch}${andPush ? ', and push' : ''}`)}`;
    const commit = `echo >${name} && git add ${name} && git commit -qm ${name}`;
    const local = {
      commit,
      amend: `git commit -q --amend --allow-empty -m ${name}`,
      rebase: `git fetch -q --all --no-tags && git rebase -q origin/${branch} && ${commit}`,
      tag: `git tag -a ${name} -m ${name}`,
    }[action];
    if (local) await world.plain(`git checkout -q ${branch} && ${local}`);
    if (action === 'amend' || action === 'rebase') rewritten.add(branch);
    if (action === 'rebase') unfetched.delete(branch);
    if (action === 'tag') await this.push('', name);
    if (action === 'push' || action === 'force' || (local && andPush)) {
      // A bare force over a teammate's commit is the one thing that rw turns into a lease, and so refuses.
      const force = action === 'force' && !unfetched.has(branch) ? '--force' : '--force-with-lease';
      await this.push(action === 'force' || rewritten.has(branch) ? force : '', branch);
      if (!unfetched.has(branch)) rewritten.delete(branch);
    }
    if (action === 'kills') await this.killFlushes(phase, { stopsEarly: true });
    if (action === 'flush' || action === 'teammate') await this.killFlushes(phase, { stopsEarly: false });
    if (action === 'teammate') {
      // The teammate builds on what both remotes have.
      await this.check();
      const theirs = await teammatePushes(world, branch);
      await world.plain(
        'git -C "$1" push -q "$2" "$3"',
        world.bare(),
        world.bare('twin'),
        `${theirs}:refs/heads/${branch}`,
      );
      unfetched.add(branch);
    }
  }

  /** After the last yes the remote is as git left the twin. Only a rejected push stays, with any tag that carries its commits. */
  async check() {
    const { world } = this;
    this.story.push((await world.sayYes()).text);
    const left = await world.entries();
    const story = `${this.story.join('\n')}\n${JSON.stringify(left, null, 1)}`;
    const expected = await world.remoteRefs('twin');
    for (const {
      state,
      reason,
      refs: [{ ref, oid }],
    } of left) {
      if (state === 'failed') assert.ok(/\[rejected\]/.test(reason) && expected[ref] !== oid, story);
      else {
        assert.ok(
          ref.startsWith('refs/tags/') && left.some((other) => other.state === 'failed'),
          `${reason}\n${story}`,
        );
        delete expected[ref];
      }
    }
    assert.deepEqual(await world.remoteRefs(), expected, story);
  }
}

/** Plays days until that many flushes have been killed. */
export async function playDays({ kills, seed }) {
  const totals = { days: 0, kills: 0, replaced: 0, rejected: 0 };
  for (const steps of fc.sample(day, { seed, numRuns: kills })) {
    const world = await World.create();
    try {
      await world.plain(
        'git branch dev && git remote add twin "$1" && git push -q origin dev && git push -q twin main dev',
        await world.addRemote('twin'),
      );
      const today = new Day(world);
      for (const one of steps) await today.play(one);
      await today.killFlushes(totals.days % 100, { stopsEarly: false });
      await today.check();
      const events = JSON.parse(await world.ok('rw log --json')).entries.map(({ event }) => event);
      totals.days++;
      totals.kills += today.kills;
      totals.replaced += events.filter((event) => event === 'retired').length;
      totals.rejected += events.filter((event) => event === 'failed').length;
    } finally {
      await world.close();
      fs.rmSync(world.base, { recursive: true, force: true });
    }
    if (totals.kills >= kills && totals.days >= 12) break;
  }
  return totals;
}
