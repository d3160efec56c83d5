// Loaded into rw with --require. It notes every path that rw asks the system about.
const fs = require('node:fs');

const { appendFileSync } = fs;
const seen = new Set();
for (const name of ['existsSync', 'lstatSync', 'statSync', 'openSync', 'mkdirSync', 'renameSync']) {
  const original = fs[name];
  fs[name] = (...args) => (seen.add(args[name === 'renameSync' ? 1 : 0]), original(...args));
}
process.on('exit', () => appendFileSync(`${process.env.HOME}/../touched`, `${[...seen].join('\n')}\n`));
