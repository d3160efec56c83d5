// `npm run bench [-- NAME…]`: each row side by side with the plain tool, in one run.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { World } from '../world/world.js';
import { BENCHMARKS } from './rows.js';

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (!names.every((name) => name in BENCHMARKS)) {
  console.error(`Choose from ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}, ${execFileSync('git', ['--version'])}`);
for (const name of names) {
  const world = await World.create(undefined, { homeName: 'home', repoName: 'app' });
  for (const { work, value, target, holds, detail } of await BENCHMARKS[name](world)) {
    console.log(
      `${holds ? 'ok    ' : 'MISSED'}  ${work.padEnd(78)}${value.toFixed(2).padStart(7)}  ${target.padEnd(13)} ${detail}`,
    );
  }
  await world.close();
}
