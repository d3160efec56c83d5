import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Linter } from 'eslint';
import fc from 'fast-check';
import { gate } from '../../.ci/gate.mjs';
import { maskPasswords } from '../../build/base/text.js';
import { safeEnv } from '../../build/gate/environment.js';
import { expose } from '../../build/gate/exposed.js';

const config = { files: ['**/*.ts'], plugins: { rw: { rules: { gate } } }, rules: { 'rw/gate': 'error' } };
const objections = (file, code) => new Linter().verify(code, config, `${process.cwd()}/lib/${file}`).length;

test('the linter sees each way past the gate', () => {
  const sources = ['node:fs', 'fs/promises', 'node:child_process', 'zx/core', 'conf', 'husky'];
  for (const source of [...sources, '../gate/unguarded.js', '../process/any.js', '../wrap/handle.js']) {
    assert.equal(objections('commands/new.ts', `import('${source}')`), 1, source);
    assert.equal(objections('wrap/new.ts', `import '${source}'`), 0, source);
  }
  assert.equal(objections('commands/new.ts', "import '../gate/run.js'"), 0);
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
  const env = safeEnv({ PYTHONPATH: 'src::/work place/app/src:/usr/lib', SSH_AUTH_SOCK: '/tmp/ssh/agent', PATH: '.' });
  assert.deepEqual([env.PYTHONPATH, env.SSH_AUTH_SOCK, env.PATH], ['/usr/lib', '/tmp/ssh/agent', '/usr/bin:/bin']);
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
