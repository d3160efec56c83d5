import assert from 'node:assert/strict';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { test } from 'node:test';
import { Linter } from 'eslint';
import fc from 'fast-check';
import { gate } from '../../.ci/gate.mjs';
import { maskPasswords } from '../../build/base/text.js';
import { safeEnv } from '../../build/gate/environment.js';
import { expose } from '../../build/gate/exposed.js';
import { follow } from '../../build/gate/look.js';

const config = { files: ['**/*.ts'], plugins: { rw: { rules: { gate } } }, rules: { 'rw/gate': 'error' } };
const objections = (file, code) => new Linter().verify(code, config, `${process.cwd()}/lib/${file}`).length;

test('the linter sees each way past the gate', () => {
  const sources = [
    'node:fs',
    'fs/promises',
    'node:child_process',
    'zx/core',
    'conf',
    'husky',
    'node:net',
    'dns/promises',
  ];
  for (const source of [...sources, '../gate/unguarded.js', '../process/any.js', '../wrap/handle.js']) {
    assert.equal(objections('commands/new.ts', `import('${source}')`), 1, source);
    assert.equal(objections('wrap/new.ts', `import '${source}'`), 0, source);
  }
  assert.equal(objections('commands/new.ts', "import '../gate/run.js'"), 0);
  for (const [file, count] of [
    ['wrap/new.ts', 1],
    ['replay/question.ts', 0],
  ])
    assert.equal(objections(file, "import '../gate/approval.js'"), count);
});

test('a variable that names an exposed path in any way is dropped, and the others stay', () => {
  expose('/work place/app');
  const dropped = [
    '/work place/app',
    '-I/work place/app/lib',
    'a=/tmp/x b',
    "x '/work place/app' y",
    'file:///tmp/a',
    '/usr/../tmp/a',
  ];
  const kept = ['/work place/application', 'http://proxy.example.test/tmp/a', 'text', '/usr/tmp-x'];
  for (const value of [...dropped, ...kept])
    assert.equal(safeEnv({ ANY: value }).ANY, kept.includes(value) ? value : undefined, value);
  const env = safeEnv({ PYTHONPATH: 'src::/work place/app/src:/usr/lib', SSH_AUTH_SOCK: '/tmp/ssh/agent' });
  assert.deepEqual([env.PYTHONPATH, env.SSH_AUTH_SOCK], ['/usr/lib', '/tmp/ssh/agent']);
});

test('masking a password hides no character that a shell would act on', () => {
  const parts = fc.constantFrom(
    'http://',
    'ssh://',
    'user',
    ':',
    '@',
    ';',
    '$(',
    ')',
    '`',
    '|',
    '&',
    ' ',
    '>',
    '/',
    "'",
  );
  const signs = (text) => text.replace(/[\w:*]/g, '');
  const property = fc.property(fc.array(parts, { maxLength: 12 }), (list) =>
    assert.equal(signs(maskPasswords(list.join(''))), signs(list.join(''))),
  );
  fc.assert(property, { seed: 17, numRuns: 3000 });
});

test('following a path names a link exactly where the kernel would pass one, and ends where it would', (t) => {
  const top = fs.realpathSync(fs.mkdtempSync(`${tmpdir()}/rw-`));
  t.after(() => fs.rmSync(top, { recursive: true }));
  for (const folder of ['a/a/a', 'b/a']) fs.mkdirSync(`${top}/${folder}`, { recursive: true });
  const links = { 'a/link': '../b', 'b/link': `${top}/a/a`, link: '.', 'a/a/link': 'new' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, `${top}/${name}`);
  const steps = fc.array(fc.constantFrom('a', 'a', 'b', 'link', '..', '.', ''), { maxLength: 6 });
  const property = fc.property(steps, (names) => {
    const path = [top, ...names].join('/');
    fc.pre(fs.existsSync(path));
    const isLink = (_, at) => fs.lstatSync([top, ...names.slice(0, at + 1)].join('/')).isSymbolicLink();
    for (const last of ['', '/new']) {
      const { links: passed, end } = follow(path + last);
      assert.equal(end, (fs.realpathSync.native(path) + last).replace('//', '/'));
      assert.equal(passed.length > 0, names.some(isLink));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  assert.deepEqual(follow(`${top}/a/a/link/x`), { links: [`${top}/a/a/link`], end: `${top}/a/a/new/x` });
});
