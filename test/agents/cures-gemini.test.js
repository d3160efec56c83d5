import { DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { testCures } from '../world/cure-table.js';

const gemini = {
  create: (t) => worldWithAgents(t),
  // From a script, so that Gemini CLI does not ask for the permission by itself; and through a pipe, as it gives each
  // command a terminal, which only the hook can read.
  async run(world, step) {
    const { command, ...rest } = typeof step === 'string' ? { command: step } : step;
    world.write('step.sh', `{ ${command}; } | cat`);
    return (await DRIVERS.gemini(world, [{ command: 'rw run -- sh step.sh', ...rest }], { approve: true })).results[0];
  },
  withParameter: (command, text) => ({
    command,
    additional_permissions: JSON.parse(/\{.*\}/.exec(text)[0].replace(/(\w+):/g, '"$1":')),
  }),
};

testCures('Gemini CLI', gemini, {
  network: ['parameter'],
  write: ['parameter'],
  cache: ['grant', 'free'],
  commit: ['parameter'],
});
