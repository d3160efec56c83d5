// How a wrapper starts rw. It is installed beside the wrappers, so the tool still runs if the package cannot be loaded.
const [root, ...call] = process.argv.slice(2);

let wrap;
try {
  ({ wrap } = require(`${root}/dist/wrap/main.js`));
} catch (error) {
  if (process.env.RW_DEBUG) console.error(`rw debug: the package cannot be loaded: ${error.name}`);
}

if (wrap) wrap(call);
else {
  const program = call.find((fact) => fact.startsWith('--program=')).slice('--program='.length);
  const { status, signal } = require('child_process').spawnSync(program, call.slice(call.indexOf('--') + 1), {
    stdio: 'inherit',
  });
  if (signal) process.kill(process.pid, signal);
  process.exit(status === null ? 126 : status);
}
