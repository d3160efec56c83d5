import { DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { testCures } from '../world/cure-table.js';

const codex = {
  create: (t) => worldWithAgents(t),
  run: async (world, step) => (await DRIVERS.codex(world, [step], { approve: true })).results[0],
  withParameter: (cmd, text) => ({
    cmd,
    sandbox_permissions: /sandbox_permissions: "(\w+)"/.exec(text)[1],
    justification: 'rw said so',
  }),
};

testCures('Codex', codex, {
  network: ['parameter', 'grant'],
  write: ['parameter', 'setting', 'grant'],
  cache: ['grant', 'free'],
  commit: ['parameter', 'grant'],
  listen: ['parameter', 'setting', 'grant'],
  socket: ['parameter', 'setting', 'grant'],
});
