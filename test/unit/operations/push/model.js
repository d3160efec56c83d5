// A repository and an agent's day in it, with no git: a commit is a name and a parent.
import fc from 'fast-check';
import { NO_MEMORY, recall } from '../../../../build/operations/push/plan/memory.js';
import { planQueue } from '../../../../build/operations/push/plan/queue.js';
import { TagReach } from '../../../../build/operations/push/plan/tags.js';

export const URL = 'https://git.example.test/app.git';
export const [MAIN, DEV] = ['refs/heads/main', 'refs/heads/dev'];

export function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

export class Model {
  parents = new Map([['root', []]]);
  refs = new Map([MAIN, DEV].map((ref) => [ref, 'root']));
  tracked = new Map([[MAIN, 'root']]);
  /** Every entry that was ever queued, and those that still are. */
  asked = [];
  queue = [];
  failed = new Set();
  memory = NO_MEMORY;
  lastingHolds = new Set();

  commitOn(parent) {
    const commit = `c${this.parents.size}`;
    this.parents.set(commit, [parent]);
    return commit;
  }

  commit(ref) {
    this.refs.set(ref, this.commitOn(this.refs.get(ref)));
  }

  amend(ref) {
    this.refs.set(ref, this.commitOn(this.parents.get(this.refs.get(ref))[0] ?? 'root'));
  }

  history(tip) {
    return tip ? [tip, ...(this.parents.get(tip) ?? []).flatMap((parent) => this.history(parent))] : [];
  }

  /** `how` is plain, force, lease or delete. */
  entryFor(refs, { how = 'plain', setUpstream = false, atomic = false } = {}) {
    const time = new Date(Date.UTC(2026, 0, 1, 0, 0, this.asked.length)).toISOString();
    const updates = refs.map((ref) => ({
      source: how === 'delete' ? null : ref,
      destination: ref,
      oid: how === 'delete' ? null : this.refs.get(ref),
      base: this.tracked.get(ref) ?? null,
      force: how === 'force',
      lease: how === 'lease' ? (this.tracked.get(ref) ?? '') : null,
      setUpstream: setUpstream && how !== 'delete',
      followed: false,
      onBranch: null,
    }));
    const id = `e${this.asked.length}`;
    const fields = { kind: 'push', remote: 'origin', url: URL, pushOptions: [], hookPending: false };
    return frozen({ ...fields, id, digest: id, createdAt: time, askedAt: time, updates, atomic });
  }

  push(refs, options) {
    const entry = this.entryFor(refs, options);
    this.asked.push(entry);
    this.queue.push(entry);
    return entry;
  }

  pushTagOn(ref) {
    const tag = `refs/tags/t${this.asked.length}`;
    this.refs.set(tag, this.refs.get(ref));
    this.push([tag]);
  }

  get facts() {
    const unpushed = new Map([...this.parents].filter(([commit]) => commit !== 'root'));
    return {
      notIn: async (tip, commits) => new Set(commits.filter((commit) => !this.history(tip).includes(commit))),
      whyTakenBack: ({ source, oid }) =>
        oid === null || this.history(this.refs.get(source)).includes(oid) ? undefined : 'amended',
      hasFailed: ({ id }) => this.failed.has(id),
      tags: new TagReach(new Map([[URL, unpushed]]), (oid) => oid || undefined),
      dropped: [],
    };
  }

  remoteFacts(refs) {
    return {
      refs,
      notIn: this.facts.notIn,
      hasMovedPast: async ({ oid }, current) => this.history(current).includes(oid),
      strayTags: async () => [],
      wouldEraseWorkAfter: async () => false,
      findUnlisted: async () => undefined,
    };
  }

  plan() {
    return planQueue(frozen([...this.queue]), frozen(recall(this.memory, this.queue)), this.facts);
  }

  /** A replay that reaches no remote. One that is killed has stored its memory, and retired nothing. */
  async replayOffline({ isKilled = false } = {}) {
    const plan = await this.plan();
    this.memory = plan.memory;
    for (const { entry, lastingHold } of plan.pushes) if (lastingHold) this.lastingHolds.add(entry.id);
    if (!isKilled) this.queue = this.queue.filter((entry) => !plan.retired.has(entry));
    return plan;
  }
}

const action = fc.record({
  edit: fc.constantFrom('commit', 'commit', 'amend', 'amend', 'none'),
  then: fc.constantFrom('push', 'push', 'push', 'both', 'tag', 'replay', 'nothing'),
  ref: fc.constantFrom(MAIN, DEV),
  how: fc.constantFrom('plain', 'plain', 'plain', 'plain', 'force', 'force', 'lease', 'lease', 'delete'),
  setUpstream: fc.boolean(),
  atomic: fc.boolean(),
});

/** Checks a property on the same 400 days each time. */
export function onEveryDay(check) {
  const property = fc.asyncProperty(fc.array(action, { minLength: 2, maxLength: 12, size: 'max' }), async (actions) => {
    const model = new Model();
    for (const { edit, then, ref, ...options } of actions) {
      if (edit !== 'none') model[edit](ref);
      if (then === 'push' || then === 'both') model.push(then === 'push' ? [ref] : [MAIN, DEV], options);
      if (then === 'tag') model.pushTagOn(ref);
      if (then === 'replay') await model.replayOffline();
    }
    await check(model);
  });
  return fc.assert(property, { seed: 22, numRuns: 400 });
}
