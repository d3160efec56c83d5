import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { testCures } from '../world/cure-table.js';

const claude = {
  async create(t, denial) {
    const world = await worldWithAgents(t);
    if (denial === 'read')
      changeSettings(world, 'claude', ({ sandbox }) => (sandbox.filesystem = { denyRead: ['~/notes'] }));
    return world;
  },
  // The person allows each command, and no host.
  run: async (world, step) =>
    (await DRIVERS.claude(world, [step], { approve: ({ tool_name }) => tool_name === 'Bash' })).results[0],
  withParameter: (command, text) => ({ command, [/(\w+): true/.exec(text)[1]]: true }),
};

testCures('Claude Code', claude, {
  network: ['setting', 'grant'],
  write: ['parameter', 'setting', 'grant'],
  cache: ['grant', 'free'],
  config: ['parameter'],
  read: ['parameter', 'setting', 'grant'],
  socket: ['parameter'],
});
