import { until } from './terminal.js';

// A preload for Node. The limit only ends a test that would hang.
const preload = (module, name, moment) => `
const { existsSync, writeFileSync } = require('node:fs');
const owner = require('node:${module}');
const real = owner.${name};
function wait() {
  writeFileSync(process.env.HOME + '/held', '');
  const never = new Int32Array(new SharedArrayBuffer(4));
  for (let tries = 0; tries < 6000 && !existsSync(process.env.HOME + '/released'); tries++) Atomics.wait(never, 0, 0, 10);
}
owner.${name} = (...args) => {
  if (${moment === 'before'}) wait();
  const result = real(...args);
  if (${moment === 'after'}) wait();
  return result;
};`;

/** A busy machine may stop rw anywhere. This stops a wrapper 'before' or 'after' a call, until `~/released` exists. */
export function holdUp(world, tool, moment, call) {
  const file = world.write('../hold-up.cjs', preload(...call.split('.'), moment));
  const node = world.script('../held-up-node', `exec '${process.execPath}' --require '${file}' "$@"`);
  world.repoint(process.execPath, node, tool);
  return { reached: () => until(() => world.exists('../held')), release: () => world.write('../released', '') };
}
