import assert from 'node:assert/strict';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { checkout, realTools } from '../world/paths.js';
import { download } from './download.js';
import { grantInWorktrees, manyRepositories } from './many.js';
import { alternate, atMost, countingStarts, ms, time, timeInShell } from './measure.js';

export const NEW_COMMIT = 'RW_DISABLE=1 git commit -q --allow-empty -m x';
/** Changes three files of some 6 kB of source. */
export const USUAL_COMMIT = `for f in a b c; do { git rev-parse HEAD; head -c 6000 '${checkout}/test/bench/rows.js'; } >$f.js; done &&
  RW_DISABLE=1 git add -A && ${NEW_COMMIT}`;
// With a cache that it can write to, npm gets as far as the registry and retries.
export const BLOCKED_INSTALL = 'npm install --cache "$TMPDIR/npm" 2>>"$TMPDIR/said" || true';
export const LOUD_SCRIPT = `
  const text = '  ok - the service handles a request, and its answer is the one that we expected'.padEnd(99) + '\\n';
  for (let n = 0; n < 1e6; n++) require('fs').writeSync(1, text);`;

const starts = (world) => Number(world.read(`${world.tmp}/starts`));
const plainly = (world, options) => ({ ...options, env: { PATH: world.plainPath } });

/** $GIT is the real git and $WRAPPED the wrapper, both by full path, as a shell's hash table would have them. */
async function gits(world) {
  return { GIT: await world.plain('command -v git'), WRAPPED: `${world.wrappers}/git` };
}

async function gitStatus(world) {
  const env = await gits(world);
  const rows = [];
  for (const [where, sandbox] of [
    ['outside', 'outside'],
    ['inside', 'cursor'],
  ]) {
    const lines = ['"$GIT" status >/dev/null', '"$WRAPPED" status >/dev/null'];
    const [plain, wrapped] = await timeInShell(world, lines, { rounds: 21, batch: 30, in: sandbox, env });
    const counts = [];
    for (const line of lines)
      counts.push(await world.ok(['bash', '-c', countingStarts(line)], { in: sandbox, env }).then(() => starts(world)));
    rows.push(
      atMost(`git status, ${where} a sandbox: times plain git`, wrapped / plain, 1.5, `${ms(wrapped)} / ${ms(plain)}`),
    );
    rows.push(atMost('  processes started beyond plain git', counts[1] - counts[0], 0, ''));
  }
  return rows;
}

async function localGit(world) {
  world.write('f', '');
  const env = await gits(world);
  const rows = [];
  for (const [where, output] of [
    ['a pipe', ''],
    ['a file', ' >>"$TMPDIR/log" 2>&1'],
  ]) {
    const lines = ['node -e 0', `"$GIT" add f${output}`, `"$WRAPPED" add f${output}`];
    const [node, plain, wrapped] = await timeInShell(world, lines, { rounds: 61, in: 'cursor', env });
    const work = `git add in a sandbox, writing to ${where}: Node starts more than plain git`;
    rows.push(atMost(work, (wrapped - plain) / node, 0.5, `(${ms(wrapped)} - ${ms(plain)}) / ${ms(node)}`));
  }
  return rows;
}

async function manyDenials(world) {
  world.write(
    'denials',
    `mkdir: cannot create directory '${world.home}/.tool': Permission denied\n`.repeat(3e5).slice(0, 2e7),
  );
  world.write('package.json', '{"scripts":{"test":"cat denials; false"}}');
  const lines = ['PATH=$PLAIN npm test 2>&1 | tail -5 >/dev/null', 'npm test 2>&1 | tail -5 >said'];
  const [plain, wrapped] = await timeInShell(world, lines, {
    rounds: 3,
    in: 'cursor',
    env: { PLAIN: world.plainPath },
  });
  assert.match(world.read('said'), /^rw: .*blocks writing/m);
  const work = 'a failure with 20 MB of "Permission denied" lines: seconds more than plain';
  return [atMost(work, (wrapped - plain) / 1000, 2, `${ms(wrapped)} - ${ms(plain)}`)];
}

async function pushes(world) {
  const options = { rounds: 61, before: NEW_COMMIT, env: await gits(world) };
  const rows = [];
  for (const [where, sandbox] of [
    ['outside', 'outside'],
    ['inside', 'cursorOnline'],
  ]) {
    const [node, plain, wrapped] = await timeInShell(world, ['node -e 0', '"$GIT" push -q', '"$WRAPPED" push -q'], {
      ...options,
      in: sandbox,
    });
    rows.push(
      atMost(
        `a push that succeeds, ${where} a sandbox: Node starts more than plain git`,
        (wrapped - plain) / node,
        sandbox === 'outside' ? 0.4 : 1.6,
        `(${ms(wrapped)} - ${ms(plain)}) / ${ms(node)}`,
      ),
    );
  }
  const [node, blocked] = await timeInShell(world, ['node -e 0', '"$WRAPPED" push -q'], {
    ...options,
    rounds: 21,
    in: 'cursor',
  });
  assert.ok(world.entryFiles().length > 0);
  return [
    ...rows,
    atMost('a blocked push, to "queued": Node starts', blocked / node, 8, `${ms(blocked)} / ${ms(node)}`),
  ];
}

async function blockedInstall(world) {
  if (!existsSync(realTools)) throw new Error('The Codex row needs more installed. Run .ci/install first.');
  world.write('package.json', '{"dependencies":{"dep":"1"}}');
  const [plain] = await timeInShell(world, [BLOCKED_INSTALL], plainly(world, { rounds: 1, in: 'codex' }));
  const [wrapped] = await timeInShell(world, [BLOCKED_INSTALL], { rounds: 5, in: 'codex' });
  assert.match(world.read(`${world.tmp}/said`), /rw: the Codex sandbox blocks network access/);
  const value = plain / wrapped;
  return [
    {
      work: 'a blocked npm install in Codex: times sooner than plain npm',
      value,
      target: 'at least 40',
      holds: value >= 40,
      detail: `${ms(plain)} / ${ms(wrapped)}`,
    },
  ];
}

async function idlePrompt(world) {
  await world.plain('for n in $(seq 49); do git clone -q "$1" ../projects/$n; done', world.url);
  await world.ok('for folder in ../projects/*; do (cd "$folder" && rw init --only "*"); done');
  await world.queue('for folder in ../projects/*0 .; do git -C "$folder" push --force; done', { in: 'unshare' });
  const hook =
    '. ~/.local/share/rw-flush/shell.sh; . "$_rw_data/prompt.sh"; . "$_rw_data/prompt.bash"; _rw_prompt; sleep 2; _rw_prompt';
  const before = `[[ -n $_rw_data ]] || { ${hook}; ${countingStarts('_rw_prompt')}; }`;
  const options = { rounds: 21, batch: 30, before, terminal: true, env: await gits(world) };
  const [prompt, status] = await timeInShell(world, ['_rw_prompt', '"$GIT" status >/dev/null'], options);
  assert.ok(world.exists('../.local/state/rw-flush/repositories'), 'the hook has seen the held entries');
  return [
    atMost(
      'an idle bash prompt, 50 repositories, 5 held entries: times plain git status',
      prompt / status,
      0.5,
      `${ms(prompt)} / ${ms(status)}`,
    ),
    atMost('  processes started', starts(world), 0, ''),
  ];
}

async function idleCommit(world) {
  const launch = '../.local/share/rw-flush/launch';
  world.write('../launches', '');
  world.write(launch, world.read(launch).replace('\n', '\necho >>"$HOME/launches"\n'));
  const commit = 'commit -q --allow-empty -m x';
  const [plain, hooked] = await timeInShell(
    world,
    [`"$GIT" -c core.hooksPath=/dev/null ${commit}`, `"$GIT" ${commit}`],
    { rounds: 21, env: await gits(world) },
  );
  return [
    atMost(
      'a commit with the hook and an empty queue: Node starts',
      world.read('../launches').length,
      0,
      `${ms(hooked)} against ${ms(plain)}`,
    ),
  ];
}

async function flushForty(world) {
  const first = await world.remoteMain();
  await world.queue('for n in $(seq 40); do RW_DISABLE=1 git commit -q --allow-empty -m $n; git push; done');
  cpSync(world.path('.git/rw/queue'), `${world.tmp}/queue`, { recursive: true });
  const reset = async () => {
    await world.plain(
      'rm -rf "$1" && git init -q --bare "$1" && git push -qf origin "$2:refs/heads/main"',
      world.bare(),
      first,
    );
    cpSync(`${world.tmp}/queue`, world.path('.git/rw/queue'), { recursive: true });
  };
  const oneByOne =
    'for commit in $(git rev-list --reverse origin/main..main); do git push -q origin $commit:main; done';
  const [plain, flush] = await alternate(
    5,
    () => reset().then(() => time(world, oneByOne, plainly(world))),
    () => reset().then(() => time(world, ['rw-flush'], plainly(world))),
  );
  return [
    atMost(
      'flushing 40 pushes of one branch: times pushing them one by one',
      flush / plain,
      0.4,
      `${ms(flush)} / ${ms(plain)}`,
    ),
  ];
}

/** The look at the content is what a push of new commits costs beyond a push of none. */
async function contentLook(world) {
  await world.plain(`git checkout -qb usual && ${USUAL_COMMIT} && ${USUAL_COMMIT}`);
  const lines = ['node -e 0', 'git push -q origin main:topic', 'git push -q origin usual:topic'];
  const before = 'rm -rf .git/rw';
  const [node, none, usual] = await timeInShell(world, lines, { rounds: 61, before, in: 'cursor' });
  await world.plain(`git checkout -qb long main && for n in $(seq 1000); do ${USUAL_COMMIT}; done`);
  const many = ['git push -q origin long~900:refs/heads/topic', 'git push -q origin long:topic'];
  const [hundred, thousand] = await timeInShell(world, many, { rounds: 7, before, in: 'cursor' });
  assert.match(await world.ok('rw status'), /ready/);
  return [
    atMost(
      'the look at 2 commits of 3 files: Node starts more than a push of no commit',
      (usual - none) / node,
      1,
      `(${ms(usual)} - ${ms(none)}) / ${ms(node)}`,
    ),
    atMost(
      'a blocked push of 1,000 such commits against 100',
      thousand / hundred,
      10,
      `${ms(thousand)} / ${ms(hundred)}`,
    ),
  ];
}

async function loudTests(world) {
  const lines = [`PATH=$PLAIN npm test 2>&1 | cat >/dev/null`, 'npm test 2>&1 | cat >/dev/null'];
  world.write('package.json', '{"scripts":{"test":"node loud.js"}}');
  world.write('loud.js', LOUD_SCRIPT);
  const [plain, watched] = await timeInShell(world, lines, {
    rounds: 7,
    in: 'cursor',
    env: { PLAIN: world.plainPath },
  });
  // The test's last act is to read the peak memory of the process that keeps the copy.
  const test = 'node loud.js; grep VmHWM /proc/$(pgrep -x tail)/status >peak';
  world.write('package.json', JSON.stringify({ scripts: { test } }));
  await time(world, ['npm', 'test'], { in: 'cursor' });
  return [
    atMost(
      'npm test printing 100 MB line by line, watched: times plain',
      watched / plain,
      1.25,
      `${ms(watched)} / ${ms(plain)}`,
    ),
    atMost('  the peak memory for the copy, in MB', Number(/\d+/.exec(world.read('peak'))) / 1024, 150, ''),
  ];
}

async function idleAgentHook(world) {
  await world.ok('rw agents codex claude');
  const events = {
    'after a success': ['claude', { hook_event_name: 'PostToolUse', tool_response: { stdout: 'ok' } }],
    'after an ordinary failure': [
      'claude',
      { hook_event_name: 'PostToolUseFailure', error: 'Exit code 1\n1 test failed' },
    ],
    'at the end of a turn': ['codex', { hook_event_name: 'Stop' }],
  };
  const lines = Object.values(events).map(([agent, event], index) => {
    world.write(`event${index}`, JSON.stringify({ cwd: world.repo, tool_name: 'Bash', ...event }));
    return `~/.local/share/rw-flush/launch agent ${agent} <event${index}`;
  });
  const [node, ...hooks] = await timeInShell(world, ['node -e 0', ...lines], { rounds: 61 });
  return Object.keys(events).map((when, index) =>
    atMost(
      `an agent's hook with nothing to say, ${when}: Node starts`,
      hooks[index] / node,
      2,
      `${ms(hooks[index])} / ${ms(node)}`,
    ),
  );
}

async function manyWorktrees(world) {
  await world.plain('for n in $(seq 200); do git worktree add -q --detach ../trees/$n; done');
  const scripts = {
    bash: '. ~/.bashrc; . "$_rw_data/prompt.sh"; . "$_rw_data/prompt.bash"; for ((n = 0; n < $1; n++)); do _rw_prompt; done',
    fish: 'for n in (seq $argv[1]); emit fish_prompt; end',
  };
  const perPrompt = async (shell) => {
    const run = (times) => async () => {
      const start = performance.now();
      await world.terminal([shell, '-i', '-c', scripts[shell], ...(shell === 'bash' ? ['bash'] : []), String(times)])
        .exit;
      return performance.now() - start;
    };
    const [few, many] = await alternate(5, run(5), run(105));
    return (many - few) / 100;
  };
  const [bash, fish] = [await perPrompt('bash'), await perPrompt('fish')];
  return [atMost("an idle fish prompt, 200 worktrees: times bash's", fish / bash, 3, `${ms(fish)} / ${ms(bash)}`)];
}

async function alreadyDelivered(world) {
  await world.queue('git push');
  const template = JSON.parse(world.read(world.entryFiles()[0]));
  const [update] = template.updates;
  await world.plain(
    'for n in $(seq 2000); do echo "create refs/heads/b$n $1"; done | git update-ref --stdin && git push -q --all',
    update.oid,
  );
  const flush = (amount) => () => {
    for (let n = 1; n <= amount; n++) {
      const [id, ref] = [String(n).padStart(8, '0'), `refs/heads/b${n}`];
      world.write(
        `.git/rw/queue/${id}.json`,
        JSON.stringify({ ...template, id, updates: [{ ...update, source: ref, destination: ref }] }),
      );
    }
    return time(world, ['rw-flush'], plainly(world));
  };
  const [few, many] = await alternate(3, flush(200), flush(2000));
  return [
    atMost(
      'flushing what the remote has already: 2,000 entries against 200',
      many / few,
      10,
      `${ms(many)} / ${ms(few)}`,
    ),
  ];
}

async function longQueue(world) {
  await world.queue('git push');
  const template = JSON.parse(world.read(world.entryFiles()[0]));
  const commits = (
    await world.plain('for n in $(seq 1000); do git commit -q --allow-empty -m $n; done; git rev-list --reverse @{u}..')
  ).split('\n');
  const timeWith = (amount, command, exits) => () => {
    rmSync(world.path('.git/rw/queue'), { recursive: true });
    for (const [index, oid] of commits.slice(0, amount).entries()) {
      const entry = {
        ...template,
        id: oid.slice(0, 12),
        createdAt: new Date(index).toISOString(),
        updates: [{ ...template.updates[0], oid }],
      };
      world.write(`.git/rw/queue/${entry.id}.json`, JSON.stringify(entry));
    }
    return time(world, command.split(' '), plainly(world, { exits }));
  };
  const rows = [];
  for (const [command, exits] of [
    ['rw status', 0],
    ['rw-flush --dry-run', 75],
  ]) {
    const [few, many] = await alternate(7, timeWith(100, command, exits), timeWith(1000, command, exits));
    rows.push(atMost(`${command}: 1,000 entries against 100`, many / few, 10, `${ms(many)} / ${ms(few)}`));
  }
  return rows;
}

async function longLog(world) {
  const explain = (bytes) => () =>
    time(world, `yes "an ordinary line of a long test log" | head -c ${bytes} | rw explain`);
  const [short, long] = await alternate(3, explain(1e8), explain(1e9));
  return [atMost('rw explain: 1 GB against 100 MB', long / short, 11, `${ms(long)} / ${ms(short)}`)];
}

async function deadlines(world) {
  await world.queue('git commit -q --allow-empty -m x && git push');
  world.server.intercept = () => true;
  const commit = await time(world, 'git commit -q --allow-empty -m y');
  await world.plain('rm -r ../.local/state/rw-flush/locks');
  const prompt = await time(world, [world.path('../.local/share/rw-flush/launch'), 'replay', '1']);
  const silent = 'git push http://bench.silent.test/app.git main';
  const [plain, wrapped] = await alternate(
    3,
    () => time(world, silent, plainly(world, { exits: 128 })),
    () => time(world, silent, { exits: 75 }),
  );
  return [
    atMost('a commit while the remote hangs: seconds', commit / 1000, 2, ''),
    atMost('a prompt while the remote hangs: seconds', prompt / 1000, 2, ''),
    atMost(
      'a push while the resolver never answers: seconds more than plain git',
      (wrapped - plain) / 1000,
      2,
      `${ms(wrapped)} - ${ms(plain)}`,
    ),
  ];
}

export const BENCHMARKS = {
  gitStatus,
  localGit,
  pushes,
  blockedInstall,
  download,
  idlePrompt,
  manyWorktrees,
  manyRepositories,
  grantInWorktrees,
  idleCommit,
  idleAgentHook,
  alreadyDelivered,
  flushForty,
  contentLook,
  loudTests,
  manyDenials,
  longQueue,
  longLog,
  deadlines,
};
