import assert from 'node:assert/strict';
import { test } from 'node:test';
import { accessLevel, requireUnderstood } from '../../../../build/operations/publish/capture/options.js';
import { registryUseOf } from '../../../../build/tools/npm/verbs.js';

const command = (line, env = {}) => ({ tool: line.split(' ')[0], args: line.split(' ').slice(1), env });

test('every spelling of a publish is seen as one', () => {
  for (const line of [
    'npm publish',
    'npm pub',
    'npm pu',
    'npm stage publish',
    'npm --scope team publish',
    'yarn npm publish',
    'pnpm -r publish',
  ])
    assert.equal(registryUseOf(command(line)), 'publish', line);
  for (const line of ['npm run publish', 'npm --silent run publish', 'npm install pub', 'npx publish'])
    assert.notEqual(registryUseOf(command(line)), 'publish', line);
});

test('an option or a value that rw does not understand is refused, and never becomes a default', () => {
  for (const line of ['npm pub --access private --tag=next -w a --otp 1', 'npm publish folder --no-provenance'])
    assert.doesNotThrow(() => requireUnderstood(command(line)), line);
  const odd = [
    '--acc restricted',
    '--access Restricted',
    '--access',
    '--dry',
    '--userconfig x',
    '--provenance-file x',
    '--workspaces false',
  ];
  for (const options of odd) assert.throws(() => requireUnderstood(command(`npm publish ${options}`)), /rw /, options);
  assert.throws(() => requireUnderstood(command('npm stage publish')), /only a plain npm publish/);
  assert.throws(() => requireUnderstood(command('npm publish', { NPM_CONFIG_ACCESS: 'secret' })), /access level/);
  assert.deepEqual([accessLevel('private'), accessLevel(null)], ['restricted', null]);
});
