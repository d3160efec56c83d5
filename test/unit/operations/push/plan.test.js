import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planLanding } from '../../../../build/operations/push/plan/landing.js';
import { planStep } from '../../../../build/operations/push/plan/step.js';
import { Judge } from '../../../../build/replay/judge.js';
import { DEV, frozen, MAIN, Model, onEveryDay } from './model.js';

const isForced = ({ force, lease }) => force || lease !== null;
const isTag = ({ destination }) => destination.startsWith('refs/tags/');
const updatesOf = (entries) => entries.flatMap(({ updates }) => updates);
const plannedUpdates = ({ pushes }) => updatesOf(pushes.map(({ entry }) => entry));
const stepOn = (model, plan, entry, refs) =>
  planStep(frozen(entry), frozen(plan.memory), model.remoteFacts(new Map(refs)), { isTracked: true });

/** The pushes that go out with no question, in their order, by the product's own judge. */
function unasked(model, { pushes }) {
  const { facts } = model;
  const entries = pushes.map(({ entry }) => entry);
  const planned = new Map(pushes.map((push) => [push.entry, push]));
  const needsYes = (update) => isForced(update) || update.oid === null || facts.whyTakenBack(update);
  const replayer = {
    holds: (entry) =>
      [
        ...planned.get(entry).holds,
        ...entry.updates.filter(needsYes),
        ...(model.lastingHolds.has(entry.id) ? [1] : []),
      ].map(() => ({ code: 'old' })),
    waitsFor: (entry, hasGoneOut) => [
      ...planned.get(entry).after,
      ...facts.tags.carriersOf(entry, entries, hasGoneOut),
    ],
  };
  const verdicts = new Judge(entries, () => replayer, {}).preview();
  return verdicts.filter(({ state }) => state === 'ready').map(({ entry }) => entry);
}

test('never wider than asked: no other ref or commit, and no force that nobody typed', async () => {
  let inherited = 0;
  await onEveryDay(async (model) => {
    const plan = await model.plan();
    const theirs = model.commitOn('root');
    for (const { entry } of plan.pushes) {
      const own = model.asked.find(({ id }) => id === entry.id).updates;
      for (const tip of [...model.parents.keys()]) {
        const step = await stepOn(
          model,
          plan,
          entry,
          [MAIN, DEV].map((ref) => [ref, tip]),
        );
        for (const update of [...entry.updates, ...step.lacking]) {
          const typed = own.find(({ destination, oid }) => destination === update.destination && oid === update.oid);
          const series = updatesOf(model.asked).filter(({ destination }) => destination === update.destination);
          assert.ok(typed);
          assert.ok(!isForced(update) || series.some(isForced));
          assert.ok(!update.force || series.some(({ force }) => force));
          assert.notEqual(update.lease, theirs);
          assert.ok(!update.setUpstream || series.some(({ setUpstream }) => setUpstream));
          inherited += Number(isForced(update) && !isForced(typed));
        }
      }
    }
  });
  assert.ok(inherited > 50, `only ${inherited} forces were inherited`);
});

test('never a discarded commit, not even by way of a tag or after a rejection', async () => {
  let discards = 0;
  await onEveryDay(async (model) => {
    const plan = await model.replayOffline();
    const kept = [MAIN, DEV].flatMap((ref) => model.history(model.refs.get(ref)));
    const discarded = updatesOf([...plan.retired.keys()])
      .flatMap(({ oid }) => model.history(oid))
      .filter((commit) => !kept.includes(commit));
    const stillAsked = plannedUpdates(plan).flatMap((update) => (isTag(update) ? [] : model.history(update.oid)));
    discards += discarded.length;
    for (const { oid } of updatesOf(unasked(model, plan))) {
      assert.ok(!model.history(oid).some((commit) => discarded.includes(commit) && !stillAsked.includes(commit)));
    }
    for (const { entry, contained } of plan.pushes) {
      for (const { update } of contained) {
        const { oid } = entry.updates.find(({ destination }) => destination === update.destination);
        assert.ok(model.history(oid).includes(update.oid) && !isForced(update));
      }
    }
  });
  assert.ok(discards > 50, `only ${discards} commits were discarded`);
});

test('never ahead of what it depends on: an earlier push of its ref, or the branch of its tag', async () => {
  let tags = 0;
  await onEveryDay(async (model) => {
    const plan = await model.replayOffline();
    const sent = unasked(model, plan);
    const all = plan.pushes.map(({ entry }) => entry);
    for (const [index, entry] of sent.entries()) {
      const before = sent.slice(0, index);
      for (const update of entry.updates) {
        const sharesRef = (other) => other.updates.some(({ destination }) => destination === update.destination);
        for (const other of all.filter((one) => one.askedAt < entry.askedAt && sharesRef(one)))
          assert.ok(before.includes(other));
        if (!isTag(update)) continue;
        const commitsOf = (entries) => updatesOf(entries).flatMap((one) => (isTag(one) ? [] : model.history(one.oid)));
        const onBranches = model.history(update.oid).filter((one) => one !== 'root' && commitsOf(all).includes(one));
        assert.ok(onBranches.every((commit) => commitsOf(before).includes(commit)));
        tags += Number(onBranches.length > 0);
      }
    }
  });
  assert.ok(tags > 10, `only ${tags} tags followed a branch`);
});

test("nothing is lost: each ref's last request stays, and so does a -u", () =>
  onEveryDay(async (model) => {
    const planned = plannedUpdates(await model.plan());
    for (const [ref, last] of new Map(updatesOf(model.asked).map((update) => [update.destination, update]))) {
      const own = planned.filter(({ destination }) => destination === ref);
      assert.ok(own.some(({ oid }) => oid === last.oid));
      const wantsUpstream = updatesOf(model.asked).some((one) => one.destination === ref && one.setUpstream);
      assert.equal(
        own.some(({ setUpstream }) => setUpstream),
        wantsUpstream,
      );
    }
  }));

test('a replay that is killed, before or after it retires anything, leaves the same plan', () =>
  onEveryDay(async (model) => {
    const asks = ({ pushes }) => pushes.map(({ entry, after }) => [entry, after.map(({ id }) => id)]);
    const first = asks(await model.replayOffline({ isKilled: true }));
    assert.deepEqual(asks(await model.replayOffline()), first);
    assert.deepEqual(asks(await model.plan()), first);
  }));

test('a push that lands retires what a queued one would replace, and takes over its -u', async () => {
  let owed = 0;
  await onEveryDay(async (model) => {
    // Inside a sandbox rw has only the entries to go by.
    model.queue = [...model.asked];
    model.memory = undefined;
    const queued = [...model.queue];
    const landed = model.push([DEV]);
    const { retired, upstreams } = await planLanding(frozen(queued), landed, model.facts);
    const isOnlyDev = ({ updates }) => updates.every(({ source }) => source === DEV);
    assert.deepEqual([...retired.keys()], [...(await model.plan()).retired.keys()].filter(isOnlyDev));
    const wantsUpstream = updatesOf(queued).some(({ source, setUpstream }) => source === DEV && setUpstream);
    assert.deepEqual(upstreams, wantsUpstream ? landed.updates : []);
    owed += upstreams.length;
  });
  assert.ok(owed > 50);
});

test('a force that has failed is not handed on to the push that replaces it', async () => {
  for (const hasFailed of [false, true]) {
    const model = new Model();
    model.commit(MAIN);
    model.tracked.set(MAIN, model.refs.get(MAIN));
    model.amend(MAIN);
    const forced = model.push([MAIN], { how: 'lease' });
    if (hasFailed) model.failed.add(forced.id);
    model.commit(MAIN);
    model.push([MAIN]);
    assert.deepEqual(plannedUpdates(await model.plan()).map(isForced), [!hasFailed]);
  }
});

test('after a fetch, a later force overwrites what it has seen, and a plain push still does not', async () => {
  for (const how of ['lease', 'force', 'plain']) {
    for (const isReplayedBetween of [false, true]) {
      const model = new Model();
      const theirs = model.commitOn('root');
      model.amend(MAIN);
      model.push([MAIN], { how: 'lease' });
      model.tracked.set(MAIN, theirs);
      model.commit(MAIN);
      model.push([MAIN], { how });
      if (isReplayedBetween) await model.replayOffline();
      model.commit(MAIN);
      model.push([MAIN]);
      const plan = await model.plan();
      const leaseAt = async (tip) => (await stepOn(model, plan, plan.pushes[0].entry, [[MAIN, tip]])).lacking[0].lease;
      assert.equal(await leaseAt(theirs), how === 'plain' ? 'root' : theirs);
      assert.equal(await leaseAt(model.commitOn(theirs)), 'root');
    }
  }
});

test('a deletion is sent even where the remote does not list the ref', async () => {
  const model = new Model();
  model.push([MAIN], { how: 'delete' });
  const plan = await model.plan();
  assert.equal((await stepOn(model, plan, plan.pushes[0].entry, [])).action, 'send');
});
