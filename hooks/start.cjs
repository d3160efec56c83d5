// How a wrapper starts rw. It is installed beside the wrappers, so the tool still runs if the package cannot be loaded.
const [root, ...call] = process.argv.slice(2);

let main;
try {
  ({ main } = require(`${root}/dist/wrap/main.js`));
} catch {
  // Left undefined.
}

if (main) main(call);
else {
  const { status, signal } = require('child_process').spawnSync(call[1], call.slice(3), { stdio: 'inherit' });
  if (signal) process.kill(process.pid, signal);
  process.exit(status === null ? 126 : status);
}
