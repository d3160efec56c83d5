import { join } from 'node:path';
import { agentTools } from '../paths.js';
import { converse, newTurn, nextStep, startModel, textOf } from './conversation.js';

/** `copilot -p`, which needs no account with a model provider of one's own. It asks nobody. */
export async function copilot(world, steps, { flags = [], ...options } = {}) {
  const turn = newTurn();
  const model = await startModel(async (_, { messages = [], tools = [] }) => {
    let step;
    if (tools.some((tool) => tool.function?.name === 'bash')) {
      turn.context = JSON.stringify(messages);
      turn.results = messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content));
      step = await nextStep(steps, turn);
    }
    const input = { description: 'a step', initial_wait: 60, ...(typeof step === 'string' ? { command: step } : step) };
    const call = { name: 'bash', arguments: JSON.stringify(input) };
    const message = step
      ? { tool_calls: [{ id: `call${turn.results.length}`, type: 'function', function: call }] }
      : { content: 'done' };
    const choice = {
      index: 0,
      message: { role: 'assistant', ...message },
      finish_reason: step ? 'tool_calls' : 'stop',
    };
    return { id: 'reply', object: 'chat.completion', model: 'mock', choices: [choice] };
  });
  const env = {
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_MODEL: 'mock',
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    // It unpacks itself there, so all the worlds of a run share one.
    XDG_CACHE_HOME: join(process.env.RW_WORLD, 'cache'),
    ...options.env,
  };
  const argv = [join(agentTools, 'copilot'), '--allow-all', '--stream', 'off', '--output-format', 'json'];
  return converse(world, [...argv, ...flags, '-p', 'go'], { ...options, turn, model, env });
}
