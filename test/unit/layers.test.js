import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Linter } from 'eslint';
import { layers } from '../../.ci/layers.mjs';

const config = { files: ['**/*.ts'], plugins: { rw: { rules: { layers } } }, rules: { 'rw/layers': 'error' } };
const objections = (file, code) => new Linter().verify(code, config, `${process.cwd()}/lib/${file}`).length;

test('the linter sees an import that points up, or from a capture to a replay, even a lazy one', () => {
  assert.equal(objections('queue/a.ts', "import '../git/b.js'"), 0);
  assert.equal(objections('git/a.ts', "import '../queue/b.js'"), 1);
  assert.equal(objections('git/a.ts', "import('../queue/b.js')"), 1);
  assert.equal(objections('operations/push/index.ts', "import('./replay/index.js')"), 0);
  for (const target of ['../replay/remote.js', '../index.js', '../../../replay/pass.js'])
    assert.equal(objections('operations/push/capture/a.ts', `import('${target}')`), 1, target);
  assert.equal(objections('operations/push/entry.ts', "export * from './replay/remote.js'"), 1);
});
