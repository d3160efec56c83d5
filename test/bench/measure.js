import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { checkout } from '../world/paths.js';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds from start to exit, with the output read through a pipe and thrown away. */
export async function time(world, command, options = {}) {
  const { argv, cwd, env } = world.launch(command, options);
  const start = performance.now();
  const child = spawn(argv[0], argv.slice(1), { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], detached: true });
  child.stdout.resume();
  child.stderr.resume();
  const [code] = await once(child, 'close');
  if (code !== (options.exits ?? 0)) throw new Error(`${command} exited ${code}`);
  return performance.now() - start;
}

/** The median of each contender over rounds in which they take turns, so that a busy moment hits them alike. */
export async function alternate(rounds, ...contenders) {
  const samples = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) samples[index].push(await contender());
  }
  return samples.map(median);
}

/**
 * The median milliseconds of each line of bash, timed inside one shell so that starting a sandbox does not count.
 * `before` runs untimed ahead of each batch of `batch` runs.
 */
export async function timeInShell(world, lines, { rounds, batch = 1, before = ':', ...options }) {
  const argv = [
    'bash',
    `${checkout}/test/bench/rounds.bash`,
    String(rounds),
    String(batch),
    `${world.tmp}/times`,
    before,
    ...lines,
  ];
  await (options.terminal ? world.terminal(argv, options).exit : world.ok(argv, options));
  const rows = readFileSync(`${world.tmp}/times`, 'utf8')
    .trim()
    .split('\n')
    .map((row) => row.split(' ').map(Number));
  return lines.map(
    (_, index) =>
      median(rows.filter(([line]) => line === index).map(([, microseconds]) => microseconds)) / batch / 1000,
  );
}

/** How many processes and threads the command starts: the world has a PID namespace of its own, and is otherwise idle. */
export const countingStarts = (command) =>
  `read -r a </proc/sys/kernel/ns_last_pid; ${command}; read -r b </proc/sys/kernel/ns_last_pid; echo $((b - a)) >"$TMPDIR/starts"`;

export const ms = (value) => `${value.toFixed(value < 10 ? 2 : 0)} ms`;
export const atMost = (work, value, limit, detail) => ({
  work,
  value,
  target: `at most ${limit}`,
  holds: value <= limit,
  detail,
});
