import { join } from 'node:path';
import { agentTools } from '../paths.js';
import { converse, newTurn, nextStep, startModel, textOf } from './conversation.js';

const ARGV = [join(agentTools, 'copilot'), '--allow-all', '--stream', 'off'];

/** With a model provider of one's own, Copilot CLI needs no account. */
async function startProvider(steps, turn) {
  const model = await startModel(async (_, { messages = [], tools = [] }) => {
    let step;
    if (tools.some((tool) => tool.function?.name === 'bash')) {
      turn.context = JSON.stringify(messages);
      turn.results = messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content));
      step = await nextStep(steps, turn);
    }
    const call = {
      name: 'bash',
      arguments: JSON.stringify({ command: step, description: 'a step', initial_wait: 90 }),
    };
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
  };
  return { model, env };
}

/** `copilot -p`, which asks nobody. */
export async function copilot(world, steps) {
  const turn = newTurn();
  return converse(world, [...ARGV, '-p', 'go'], { turn, ...(await startProvider(steps, turn)) });
}

/** One turn with no command, on its own screen, which is the only place where it shows a hook's message. */
export async function copilotAtTerminal(world) {
  const { model, env } = await startProvider([], newTurn());
  world.onClose(model.close);
  return world.terminal([...ARGV, '-i', 'go'], { env });
}
