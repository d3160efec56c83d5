// Every occasion on which rw runs outside a sandbox. The commands and the events come from the product's own lists.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { AGENTS } from '../../build/agents/index.js';
import { buildProgram } from '../../build/commands/cli.js';
import { copilot } from './agents/copilot.js';
import { DRIVERS } from './agents/index.js';
import { cursorSession } from './cursor-events.js';
import { until } from './terminal.js';

const OPERANDS = { agents: AGENTS.map(({ name }) => name), explain: ['../log'] };
/** A denied write, and a failure for which rw asks pip for its index. */
const FAILURE = `echo "touch: cannot touch '$HOME/.cache/app/a': Read-only file system"
echo "Retrying (Retry(total=4)) after connection broken: [Errno -3] Temporary failure in name resolution"; false`;

/** Each command plain, and with each of its switches. Those that change the queue or the set-up come last. */
export function commandLines() {
  const lines = buildProgram().commands.flatMap((command) => {
    const name = command.name();
    const operands = OPERANDS[name] ?? (command.registeredArguments[0]?.required ? ['--', '/bin/true'] : []);
    const switches = command.options.filter(({ long, required }) => !required && !/^--(json|version)$/.test(long));
    return [[], ...switches.map(({ long }) => [long])].map((words) => [name, ...words, ...operands]);
  });
  const rank = (words) =>
    ['drop', 'setup', 'init', 'agents', '--undo', 'uninstall'].findLastIndex((word) => words.includes(word));
  return lines.sort((a, b) => rank(a) - rank(b));
}

/** Runs a command at a terminal, and says yes to whatever it asks. Resolves to what it printed. */
export async function sayingYes(world, argv, { PATH = world.env.PATH, ...env }) {
  // The terminal itself is not started through that PATH.
  const terminal = world.terminal(['/usr/bin/env', `PATH=${PATH}`, ...argv], { env });
  let [answered, hasEnded] = [0, false];
  terminal.exit.then(() => (hasEnded = true));
  await until(
    () => {
      if ((terminal.text.match(/\[[yr]\/N[^\]]*\] /gi) ?? []).length > answered) terminal.type('y\n', answered++);
      return hasEnded;
    },
    () => `the end of ${argv.join(' ')}:\n${terminal.text}`,
  );
  return terminal.text;
}

/** For each agent, a session that fires every event. A new agent fails the test until it has one here. */
const SESSIONS = {
  codex: (world) => DRIVERS.codex(world, [FAILURE, 'true'], { flags: ['--dangerously-bypass-hook-trust'] }),
  claude: (world) => DRIVERS.claude(world, [FAILURE, 'true']),
  copilot: (world) => copilot(world, [FAILURE]),
  // Without a terminal it stops at a denial, before the turn's end.
  gemini: (world) => DRIVERS.gemini(world, ['false'], { env: { PATH: world.plainPath } }),
  async cursor(world) {
    const { fire, run } = cursorSession(world);
    await fire('sessionStart');
    await run(FAILURE);
    await run('true');
    await fire('stop', { status: 'completed' });
  },
};

/** Runs each real agent with a recorder in the place of rw's hooks. Resolves to the calls: program, arguments and input. */
export async function recordHookCalls(world) {
  const data = join(world.wrappers, '..');
  const folder = join(world.top, 'calls');
  fs.mkdirSync(folder);
  const programs = fs
    .readdirSync(data)
    .map((name) => join(data, name))
    .filter((file) => fs.lstatSync(file).isFile() && fs.statSync(file).mode & 0o100);
  const originals = programs.map((file) => world.read(file));
  for (const file of programs)
    world.script(file, `{ echo "\${0##*/} $*"; echo "$CLAUDE_PROJECT_DIR"; cat; } >'${folder}'/$$`);
  const calls = [];
  for (const { name, hooks } of AGENTS) {
    await SESSIONS[name](world);
    const own = fs.readdirSync(folder).map((file) => {
      const [words, project, ...input] = world.read(join(folder, file)).split('\n');
      fs.rmSync(join(folder, file));
      const [program, ...args] = words.trim().split(' ');
      return {
        argv: [join(data, program), ...args],
        input: input.join('\n'),
        env: { CLAUDE_PROJECT_DIR: project || undefined },
      };
    });
    const missing = Object.keys(hooks.entries({})).filter((event) => !JSON.stringify(own).includes(event));
    assert.deepEqual(missing, [], `${name} sent no such event`);
    calls.push(...own);
  }
  programs.forEach((file, index) => world.write(file, originals[index]));
  world.write('../log', (await world.run(FAILURE)).stdout);
  return calls;
}
