// side-by-side.js OTHER_BIN [NAME…]: the rows that a wrapper takes part in, with this rw and another taking turns in worlds of their own.
import assert from 'node:assert/strict';
import { World } from '../world/world.js';
import { median, timeInShell } from './measure.js';
import { BLOCKED_INSTALL, LOUD_SCRIPT, NEW_COMMIT, USUAL_COMMIT } from './rows.js';

const push = {
  rounds: 61,
  before: NEW_COMMIT,
  line: 'git push -q',
  hasWorked: async (world) => (await world.remoteMain()) === (await world.plain('git rev-parse HEAD')),
};
const blockedPush = { line: 'git push -q', in: 'cursor', hasWorked: (world) => world.entryFiles().length > 0 };

const KEEP_20 = '[[ $(ls .git/rw/queue 2>/dev/null | wc -l) -le 20 ]] || rm -rf .git/rw';

const ROWS = {
  gitStatus: { rounds: 41, batch: 50, line: 'git status >/dev/null', in: 'cursor' },
  push: { ...push, in: 'cursorOnline' },
  pushOutside: { ...push, in: 'outside' },
  firstBlockedPush: { ...blockedPush, rounds: 61, before: `rm -rf .git/rw; ${NEW_COMMIT}` },
  blockedPush: { ...blockedPush, rounds: 63, before: `${KEEP_20}; ${NEW_COMMIT}` },
  flush: {
    ...push,
    before: `${USUAL_COMMIT}; unshare -rn git push -q 2>/dev/null`,
    line: 'rw-flush 2>/dev/null',
  },
  blockedInstall: {
    rounds: 31,
    files: { 'package.json': '{"dependencies":{"dep":"1"}}' },
    line: BLOCKED_INSTALL,
    in: 'codex',
    hasWorked: (world) => world.read(`${world.tmp}/said`).includes('rw: the Codex sandbox blocks network access'),
  },
  loudTests: {
    rounds: 25,
    files: { 'package.json': '{"scripts":{"test":"node loud.js"}}', 'loud.js': LOUD_SCRIPT },
    line: 'npm test 2>&1 | cat >/dev/null',
    in: 'cursor',
  },
};

const [otherBin, ...chosen] = process.argv.slice(2);
if (!chosen.every((name) => name in ROWS)) {
  console.error(`Choose from ${Object.keys(ROWS).join(', ')}.`);
  process.exit(2);
}

for (const name of chosen.length > 0 ? chosen : Object.keys(ROWS)) {
  const { rounds, line, files = {}, hasWorked = () => true, ...options } = ROWS[name];
  const worlds = [];
  for (const bin of [undefined, otherBin]) {
    const world = await World.create(undefined, { homeName: 'home', repoName: 'app', bin });
    for (const [file, text] of Object.entries(files)) world.write(file, text);
    worlds.push(world);
  }
  const pairs = [];
  for (let round = 0; round < rounds; round++) {
    const pair = [];
    for (const side of round % 2 ? [0, 1] : [1, 0])
      [pair[side]] = await timeInShell(worlds[side], [line], { ...options, rounds: 1 });
    pairs.push(pair);
  }
  for (const world of worlds) {
    assert.ok(await hasWorked(world), `${name} did not do what it is meant to time`);
    await world.close();
  }
  // A shared machine's speed drifts, so each round gives a ratio of its own.
  const ratios = pairs.map(([own, other]) => own / other).sort((a, b) => a - b);
  const [low, middle, high] = [1, 2, 3].map((quarter) => ratios[(rounds * quarter) >> 2].toFixed(2));
  const times = [0, 1].map((side) => median(pairs.map((pair) => pair[side])).toFixed(1));
  console.log(`${name.padEnd(18)}${middle} times the other's, quartiles ${low} and ${high}  ${times.join(' / ')} ms`);
}
