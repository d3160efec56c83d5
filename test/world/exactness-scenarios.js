import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { CURSOR } from './sandboxes.js';
import { until } from './terminal.js';
import { installed, World } from './world.js';

const SIGNALS = ['HUP', 'INT', 'QUIT', 'TERM'];
const outcome = ({ code, signal, bytes, stderr }) => ({ code, signal, stdout: bytes.toString('latin1'), stderr });

export async function assertLikePlain(world, command, options = {}) {
  const plain = await world.run(command, { ...options, env: { ...options.env, PATH: world.plainPath } });
  assert.deepEqual(outcome(await world.run(command, options)), outcome(plain), String(command));
  return plain;
}

/** `mocha` is a wrapped tool that runs its arguments as shell text. */
export async function withMocha(world) {
  world.script('../tools/mocha', 'eval "$@"');
  world.plainPath += `:${world.path('../tools')}`;
  world.env.PATH += `:${world.path('../tools')}`;
  await world.ok('rw setup');
  return world;
}

const latin = `latin=$(printf 'caf\\351');`;
const survives = (signal) => `trap '' ${signal}; mocha 'kill -${signal} $$; echo survived ${signal}'`;

/** Commands whose outcome a wrapper must not change, and that need nothing of Linux. */
export const ON_ANY_SYSTEM = [
  `${latin} X=$latin mocha "echo $latin \\$X"`,
  `mocha 'printf "a\\0b"; printf "c\\0" >&2'`,
  `mocha 'echo five >&5' 5>&1`,
  'ulimit -Sn 200; umask 027; mocha "ulimit -Sn; umask"',
  'ulimit -n 12; mocha "ulimit -n; exit 3"',
  'echo in | mocha "cat; echo err >&2; exit 143"',
  'mocha "exit 127" <&-',
  'mocha "exit 4" >&-',
  `trap '' PIPE; mocha yes | head -1`,
  `env SHELLOPTS=errexit mocha 'exec bash -c "false; echo went on"'`,
  `bash -c 'set -u; export SHELLOPTS; mocha "exec printenv SHELLOPTS"; mocha --version'  2>/dev/null`,
  `env ZSH_VERSION=1 BASH_VERSION=2 TMOUT=1 POSIXLY_CORRECT=1 mocha 'echo $ZSH_VERSION $TMOUT; exit 143'`,
  `env VENDOR=a OSTYPE=b MACHTYPE=c CPUTYPE=d TTY=e ZSH_NAME=f signals=g mocha 'echo $VENDOR $OSTYPE $MACHTYPE $CPUTYPE $TTY $ZSH_NAME $signals'`,
  `env NODE_DEBUG=net NODE_EXTRA_CA_CERTS=/missing mocha 'echo $NODE_DEBUG $NODE_EXTRA_CA_CERTS; exit 1'`,
  ...['USR1', 'ALRM', 'TSTP', 'ABRT'].map(survives),
];

export const ENDINGS = [
  ...[...SIGNALS, 'KILL', 'SEGV', 'ABRT', 'PIPE', 'USR1'].map((signal) => `kill -${signal} $$`),
  ...[129, 130, 137, 143, 255].map((code) => `exit ${code}`),
];

const processesIn = (session) =>
  fs.readdirSync('/proc').filter((pid) => {
    try {
      const [state, , , owner] = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
      return Number(owner) === session && state !== 'Z';
    } catch {
      return false;
    }
  });

/** The same scenarios for each shell that may be a tool's parent: bash on Linux, and zsh on macOS. */
export function exactnessScenarios(shell) {
  async function arrange(t) {
    const world = await withMocha(await World.create(t));
    for (const tool of ['git', 'npm', 'npx', 'mocha']) world.superviseWith(shell, tool);
    return world;
  }

  test(`under ${shell}: a blocked push is queued, a denial is explained, and a later push retires the entry`, async (t) => {
    const world = await arrange(t);
    await world.commit();
    await world.queue();
    for (const first of [':', `trap '' PIPE`])
      assert.match((await world.expectExit(1, `${first}; mocha 'mkdir ~/.tool'`, { in: 'cursor' })).said, /writing to/);
    assert.match((await world.expectExit(1, 'npm view dep', { in: 'cursor' })).said, /registry\.example\.test/);
    assert.match((await world.expectExit(0, 'git push')).said, /delivered what was queued/);
    assert.deepEqual(
      fs.readdirSync(world.tmp).filter((name) => name.startsWith('.rw')),
      [],
    );
  });

  test(`under ${shell}: bytes, descriptors, limits and statuses reach the tool and come back as they are`, async (t) => {
    const world = await arrange(t);
    const commands = [
      ...ON_ANY_SYSTEM,
      `${latin} touch $latin; git add $latin && GIT_AUTHOR_NAME=$latin git -c i18n.commitEncoding=latin1 commit -qm $latin &&
        git cat-file commit HEAD | grep -ac $latin; git ls-files; git reset -q --hard HEAD~`,
      ['bash', '-c', 'exec 11< <(echo eleven); git commit -q --allow-empty -F /dev/fd/11 && git log -1 --format=%s'],
      ['bash', '-c', 'mocha ls /proc/self/fd 5</dev/null 12</dev/null'],
      'mocha "nice; grep -E Sig[IB] /proc/self/status"',
      `env --block-signal=TERM mocha 'echo ran'`,
      ...['-v 500000', '-d 50000'].map(
        (limit) => `ulimit ${limit}; git push -q; git push -q origin nothing; git add missing`,
      ),
      'git push 2>&-',
      `env LC_ALL=xx_XX.UTF-8 git -c 'alias.say=!echo $LC_ALL' say 2>/dev/null`,
      'flock lock mocha true; flock -n lock echo free',
      `{ mocha seq 20000; echo last; } | { sleep 0.4; tail -2; }`,
    ];
    for (const command of commands) await assertLikePlain(world, command, { env: CURSOR });
    for (const command of commands) await assertLikePlain(world, command);
  });

  test(`under ${shell}: a file stays a file, so a Node program that exits at once loses nothing`, async (t) => {
    const world = await arrange(t);
    world.write('loud.js', "console[process.argv[2]]('x'.repeat(1e6)); process.exit()");
    for (const env of [CURSOR, {}])
      for (const line of ['log >log 2>&1', 'error 2>log | cat']) {
        const { stdout } = await assertLikePlain(world, `mocha node loud.js ${line}; wc -c <log`, { env });
        assert.equal(Number(stdout), 1e6 + 1);
      }
  });

  test(`under ${shell}: a full socket that another process has made non-blocking loses nothing`, async (t) => {
    const world = await arrange(t);
    const sibling = `node -e 'process.stdout.write(""); fs.writeFileSync("ready", ""); setInterval(() => fs.existsSync("over") && process.exit(), 20)'`;
    const line = `${sibling} & until [ -e ready ]; do sleep 0.02; done; mocha 'seq 300000; touch written'; s=$?; touch over; exit $s`;
    const { argv, cwd, env } = world.launch(line, { env: CURSOR });
    const child = spawn(argv[0], argv.slice(1), { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
    const exit = once(child, 'exit');
    await until(() => world.exists('ready'));
    await sleep(1000);
    const lines = Buffer.concat(await child.stdout.toArray())
      .toString()
      .split('\n');
    assert.deepEqual([lines.length, lines.at(-2), (await exit)[0]], [300001, '300000', 0]);
  });

  test(`under ${shell}: the wrapper waits for a reader that stalls, and not for a process that floods it`, async (t) => {
    const world = await arrange(t);
    // With waits of a thousandth, a limit of some hundreds of them would show.
    const hooks = world.path('../hurried/hooks');
    fs.cpSync(`${installed}/hooks`, hooks, { recursive: true });
    world.write(`${hooks}/runner-output.sh`, world.read(`${hooks}/runner-output.sh`).replace('-t 0.1', '-t 0.001'));
    fs.symlinkSync(`${installed}/dist`, `${hooks}/../dist`);
    world.repoint(installed, world.path('../hurried'), 'mocha');
    const stalling = `{ mocha 'head -c 100000 /dev/zero'; touch ended; } | { sleep 2; ls ended; wc -c; } 2>/dev/null`;
    assert.equal(await world.ok(stalling, { env: CURSOR }), '100000');
    const flooding = `{ mocha 'until [ -e stop ]; do head -c 300000 /dev/zero; done &'; touch stop; } | wc -c`;
    await world.ok(flooding, { env: CURSOR });
  });

  test(`under ${shell}: a full disk fails the command`, async (t) => {
    const world = await arrange(t);
    await world.plain('mkdir small && mount -t tmpfs -o size=4k tmpfs small');
    world.onClose(() => world.plain('umount -l small'));
    for (const output of ['>small/file', '>/dev/full', '>small/file 2>&1', '>/dev/full 2>&1'])
      assert.equal((await assertLikePlain(world, `mocha seq 5000 ${output}`, { env: CURSOR })).code, 1);
    for (const file of ['small/file', '/dev/full'])
      assert.equal((await assertLikePlain(world, `mocha 'seq 5000 >&2; echo ok' 2>${file}`, { env: CURSOR })).code, 0);
    for (const output of ['>capped', '>capped 2>&1'])
      assert.notEqual((await world.run(`ulimit -c 0; ulimit -f 8; mocha seq 5000 ${output}`, { env: CURSOR })).code, 0);
  });

  test(`under ${shell}: a process that the tool leaves running delays nothing, and its output and the advice arrive`, async (t) => {
    const world = await arrange(t);
    const script = '(until [ -e go ]; do sleep 0.05; done; echo late) & mkdir ~/.tool';
    const { stdout, said } = await world.run('mocha "$1"; touch go', { in: 'cursor', args: [script] });
    assert.equal(stdout, 'late\n');
    assert.match(said, /writing to/);
  });

  test(`under ${shell}: on a terminal in a sandbox, time-outs, jobs and long command lines work`, async (t) => {
    const world = await arrange(t);
    const scripts = { x: 'echo ran x', leave: 'nohup sh -c "sleep 0.5; touch survived" >/dev/null 2>&1 &' };
    world.write('package.json', JSON.stringify({ scripts }));
    await world.plain('mkdir many && cd many && seq -f a-file-with-quite-a-long-name-%g 5000 | xargs touch');
    const terminal = world.terminal(['bash', '-i'], { in: 'cursor' });
    for (const line of ['timeout 50 npm run -s x', 'npm run -s x & wait $!', 'npm run -s leave', 'git add many/*'])
      assert.match(await terminal.type(`${line}\necho "status $?."\n`).expect(/status \d+\./), /status 0\./, line);
    await until(() => world.exists('survived'));
    assert.equal(await world.plain('git ls-files | wc -l'), '5000');
  });

  test(`under ${shell}: the tool keeps the keyboard, wherever its output goes`, async (t) => {
    const world = await arrange(t);
    const ask = world.script('ask', '[ -t 0 ] && read -r word && echo "got $word" | tee "${1:-/dev/null}"');
    world.write('package.json', JSON.stringify({ scripts: { test: './ask' } }));
    for (const [command, env] of [
      ['mocha ./ask', CURSOR],
      ['npm -s test 2>&1 | cat', {}],
      ['mocha ./ask 2>log', {}],
      ['rw run -- ./ask', {}],
      ['git commit --allow-empty', { ...CURSOR, GIT_EDITOR: `'${ask}'` }],
    ]) {
      const terminal = world.terminal(command, { env }).type('typed\n');
      assert.equal(await terminal.exit, 0, `${command}: ${terminal.text}`);
      assert.match(terminal.text, /got typed/, command);
    }
  });

  test(`under ${shell}: a tool's death by a signal, and its own exit code above 128, each come back as they are`, async (t) => {
    const world = await arrange(t);
    for (const ending of ENDINGS) await assertLikePlain(world, `ulimit -c 0; exec mocha '${ending}'`, { env: CURSOR });
    for (const code of [0, 127, 143, 255])
      await world.expectExit(
        code,
        ['mocha', `trap 'sleep 0.2; exit ${code}' TERM; kill $PPID; while :; do sleep 0.05; done`],
        { env: CURSOR },
      );
  });

  test(`under ${shell}: a signal that comes as the tool ends does not hang the wrapper`, async (t) => {
    const world = await arrange(t);
    const runs = Array.from({ length: 30 }, () =>
      world.run(['mocha', "trap '' TERM; kill $PPID; exit 7"], { env: CURSOR }),
    );
    for (const { code, signal } of await Promise.all(runs)) assert.match(String(signal ?? code), /^(7|SIGTERM)$/);
  });

  test(`under ${shell}: the tool's output and status outlive a killed Node, with nothing added`, async (t) => {
    const world = await arrange(t);
    world.repoint(process.execPath, world.script('../dying-node', 'kill -KILL $$'), 'mocha');
    const result = await world.run(['mocha', 'echo out; echo err >&2; exit 5'], { env: CURSOR });
    assert.deepEqual(outcome(result), { code: 5, signal: null, stdout: 'out\n', stderr: 'err\n' });
  });

  test(`under ${shell}: one Node serves an install whose registry is cut off, before it and after`, async (t) => {
    const world = await arrange(t);
    const counting = world.script('../counting-node', `echo >>starts; exec '${process.execPath}' "$@"`);
    world.repoint(process.execPath, counting, 'npm');
    for (const output of ['', ' >log 2>&1; cat log >&2; exit 1']) {
      world.write('starts', '');
      const { said } = await world.expectExit(1, `npm view dep${output}`, { in: 'cursor' });
      assert.match(said, /blocks network access to registry\.example\.test/);
      assert.equal(world.read('starts'), '\n');
    }
  });

  test(`under ${shell}: each signal that is sent to the wrapper reaches the tool`, async (t) => {
    const world = await arrange(t);
    for (const signal of [...SIGNALS, 'USR1', 'USR2', 'ALRM', 'WINCH', 'PIPE', 'ABRT']) {
      const handler = `trap 'echo tidied; exit 3' ${signal}; kill -${signal} $PPID; for n in $(seq 600); do sleep 0.05; done`;
      assert.equal((await world.expectExit(3, ['mocha', handler], { env: CURSOR })).stdout, 'tidied\n');
    }
    for (const signal of SIGNALS)
      assert.equal(
        await world.ok(['sh', '-c', `trap '' ${signal}; exec mocha 'kill -${signal} 0; echo survived'`], {
          env: CURSOR,
        }),
        'survived',
      );
  });

  test(`under ${shell}: the runner makes no named pipe, and evaluates nothing that Node answers`, async (t) => {
    const world = await arrange(t);
    const findFifos = `find "$TMPDIR" /tmp . -maxdepth 2 -type p -name '.rw*'; ls -l /proc/$PPID/fd | grep -F .rw-`;
    assert.equal((await world.run(['mocha', findFifos], { env: CURSOR })).all, '');
    const trap = 'rw_tool[$(touch ran)]';
    const answers = [`at=${trap}`, 'remove', 'insert=--silent', `exit=${trap}`, `env=${trap}=1`, `env=OPTIND=${trap}`, 'env=rw_real=/bin/false', '$(touch ran)']; // prettier-ignore
    world.write('answers', answers.join('\n'));
    world.repoint(process.execPath, world.script('../lying-node', 'cat answers >&8'), 'npm');
    assert.match(await world.ok(['npm', 'removed', 'config', 'get', 'registry'], { env: CURSOR }), /registry\.example/);
    assert.ok(!world.exists('ran'));
  });

  test(`under ${shell}: killing the wrapper of a watched tool kills the tool`, async (t) => {
    const world = await arrange(t);
    const { child } = world.start(['mocha', 'echo started; while :; do sleep 0.05; done'], { env: CURSOR });
    await once(child.stdout, 'readable');
    child.kill('SIGKILL');
    await until(() => processesIn(child.pid).length === 0);
  });

  for (const signal of SIGNALS) {
    test(`under ${shell}: SIG${signal} ends the wrapper by that signal, and leaves no child`, async (t) => {
      const world = await arrange(t);
      await world.commit();
      world.script(
        '.git/hooks/pre-push',
        'touch ../started; while [ -e ../started ] && kill -0 $PPID; do sleep 0.05; done',
      );
      for (const env of [{}, CURSOR]) {
        const { child, result } = world.start('ulimit -c 0; exec git push', { env });
        await until(() => world.exists('../started'));
        child.kill(`SIG${signal}`);
        await until(() => processesIn(child.pid).length === 0).finally(() => fs.rmSync(world.path('../started')));
        assert.equal((await result).signal, `SIG${signal}`);
      }
    });
  }
}
