import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAdvice } from '../world/expect.js';
import { REAL_SANDBOXES, TITLES, worldWithTools } from '../world/real.js';

const RUNNERS = {
  jest: { command: 'jest --runInBand', header: '' },
  vitest: { command: 'vitest run --globals --pool=threads', header: '' },
  mocha: { command: 'mocha app.test.js', header: '' },
  'node --test': { command: 'node --test app.test.js', header: "const { it } = require('node:test');" },
};

const HELPERS = `const fs = require('fs'), net = require('net'), assert = require('assert'), home = process.env.HOME;
const listen = (...where) => new Promise((resolve, reject) => {
  const server = net.createServer().on('error', reject).listen(...where, () => server.close(resolve));
});
fs.appendFileSync('runs', 'x');`;

const DENIED = `it('writes', () => fs.writeFileSync(home + '/.cache/app/data.json', ''));
it('makes a folder', () => void fs.mkdirSync(home + '/.tool/deep', { recursive: true }));
it('fetches', () => fetch('http://api.example.test:1080/'));
it('listens', () => listen(4321, '127.0.0.1'));
it('opens a socket', () => listen(process.env.TMPDIR + '/app.sock'));`;

const INNOCENT = `it('reports ENOTFOUND', () => console.log('Error: getaddrinfo ENOTFOUND api.example.test'));`;
const WRONG = `it('adds', () => assert.strictEqual(1 + 1, 3));`;

async function arrange(t, runner, tests) {
  const world = await worldWithTools(t);
  const { command, header } = RUNNERS[runner];
  const rewrite = (body) => world.write('app.test.js', [header, HELPERS, body].join('\n'));
  world.write('package.json', JSON.stringify({ scripts: { test: command } }));
  world.write('../.cache/app/.keep', '');
  rewrite(tests);
  return { world, command, rewrite };
}

for (const sandbox of REAL_SANDBOXES) {
  for (const runner of Object.keys(RUNNERS)) {
    const isSwallowed = sandbox === 'codex' && runner === 'node --test';

    test(`${sandbox}, ${runner}: every denial is named in one short list, and the tests run once`, async (t) => {
      const { world, command } = await arrange(t, runner, DENIED);
      const plain = await world.run('npm test', { in: sandbox, env: { PATH: world.plainPath } });
      const denials = ['/.cache/app/data.json', '/.tool', 'network access'];
      if (sandbox === 'codex') denials.push('listening on 127.0.0.1:4321');
      if (sandbox !== 'bubblewrap') denials.push(`the Unix socket ${world.tmp}/app.sock`);
      if (runner === 'vitest') denials.push('api.example.test');
      for (const way of ['npm test', `rw run -- ${command}`]) {
        const result = await world.expectExit(plain.code, way, { in: sandbox });
        assertAdvice(result, TITLES[sandbox], ...(isSwallowed ? ["child's output is swallowed"] : denials));
        assert.ok(result.said.length <= 600, result.said);
        assert.equal(result.said.match(/ blocks /g).length, 1, result.said);
      }
      assert.equal(world.read('runs'), 'xxx');
      assert.deepEqual(await world.entries(), []);
    });

    test(`${sandbox}, ${runner}: a printed ENOTFOUND and a failing assertion get no blame`, async (t) => {
      const { world, rewrite } = await arrange(t, runner, INNOCENT);
      assert.deepEqual((await world.expectExit(0, 'npm test', { in: sandbox })).advice, []);
      rewrite(INNOCENT + WRONG);
      const result = await world.expectExit(1, 'npm test', { in: sandbox });
      if (isSwallowed) assert.doesNotMatch(result.said, /no fault/);
      else assert.deepEqual(result.advice, [], result.all);
    });
  }

  test(`${sandbox}: a Node tool's output and status come through unchanged`, async (t) => {
    const world = await worldWithTools(t);
    world.write(
      'print.js',
      'for (let n = 0; n < 20000; n++) (n % 7 ? console.log : console.error)("línea", n); process.exitCode = 3;',
    );
    world.write('package.json', JSON.stringify({ scripts: { test: 'node print.js' } }));
    const command = '{ npm test; echo "exit $?"; } 2>&1 | cksum; { npm test 2>&3 | cksum; } 3>errors; cksum <errors';
    const plain = await world.ok(command, { in: sandbox, env: { PATH: world.plainPath } });
    assert.ok(
      plain.split('\n').every((line) => Number(line.split(' ')[1]) > 20_000),
      plain,
    );
    assert.equal(await world.ok(command, { in: sandbox }), plain);
  });

  test(`${sandbox}: on a terminal, colours and watch mode work, and rw stays out of the way`, async (t) => {
    const { world } = await arrange(t, 'jest', DENIED);
    const once = world.terminal('npm test', { in: sandbox });
    assert.equal(await once.exit, 1);
    assert.ok(once.raw.includes('\x1b[31m'));
    assert.doesNotMatch(once.text, /^rw: /m);
    const watching = world.terminal('npm test -- --watchAll', { in: sandbox });
    await watching.expect(/Watch Usage/);
    await watching.type('\r').expect(/Ran all test suites[^]*Watch Usage/);
    assert.equal(await watching.type('q').exit, 0);
  });
}

test('outside a sandbox the same errors get no advice', async (t) => {
  const errors = `it('fetches', () => fetch('http://api.exmaple.test/')); it('writes', () => fs.writeFileSync('/proc/sys/kernel/osrelease', ''));
    it('listens', () => { throw new Error('listen EPERM: operation not permitted 127.0.0.1:4321'); });`;
  const { world } = await arrange(t, 'vitest', errors);
  for (const way of ['npm test', 'rw run -- npm test']) assert.deepEqual((await world.expectExit(1, way)).advice, []);
});
