import { join } from 'node:path';
import { realTools } from '../paths.js';
import { answerTo, converse, newTurn, nextStep, replyTo, startModel, textOf } from './conversation.js';

const OPENING = [{ id: 'hello', method: 'initialize', params: { clientInfo: { name: 'tests', version: '0' } } }];

/** A model that takes these steps, and the command that makes Codex use it. */
export async function codexModel(steps, turn) {
  const model = await startModel(async (_, { input = [], tools }) => {
    turn.tools = JSON.stringify(tools);
    turn.context = JSON.stringify(input);
    turn.results = input.filter(({ type }) => type?.endsWith('call_output')).map(({ output }) => textOf(output));
    const step = await nextStep(steps, turn);
    const id = String(turn.results.length);
    const call = step && { yield_time_ms: 30_000, ...(typeof step === 'string' ? { cmd: step } : step) };
    const item = call
      ? { type: 'function_call', name: 'exec_command', call_id: `call${id}`, arguments: JSON.stringify(call) }
      : { type: 'message', role: 'assistant', id: 'last', content: [{ type: 'output_text', text: 'done' }] };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ];
  });
  const settings = [
    'model="mock"',
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${model.url}/v1",wire_api="responses",env_key="MOCK_API_KEY"}`,
    'analytics.enabled=false',
    'check_for_update_on_startup=false',
    'features.plugins=false',
  ];
  return { model, argv: [join(realTools, 'codex'), ...settings.flatMap((setting) => ['-c', setting])] };
}

/** Without `approve` this is `codex exec`, which never asks. With it, the app server, whose every question gets that answer. */
export async function codex(world, steps, { approve, flags = [], trustsHooks, ...options } = {}) {
  const turn = newTurn();
  const { model, argv } = await codexModel(steps, turn);
  const common = { ...options, turn, model, env: { MOCK_API_KEY: 'dummy', ...options.env } };
  if (approve === undefined) return converse(world, [...argv, 'exec', '--json', ...flags, 'go'], common);

  let started;
  const interruption = () => ({ id: 'stop', method: 'turn/interrupt', params: started });
  function onMessage({ id, method, params, result, error }, send) {
    if (method?.endsWith('requestApproval')) {
      turn.approvals.push(params);
      void answerTo(approve, params).then((isYes) => send({ id, result: { decision: isYes ? 'accept' : 'decline' } }));
    } else if (method === 'mcpServer/elicitation/request') {
      void replyTo(options, turn, params).then((reply) => send({ id, result: reply }));
    } else if (method === 'turn/started') {
      started = { threadId: params.threadId, turnId: params.turn.id };
    } else if (!method && id === 'hello') {
      send({ method: 'initialized' });
      send({
        id: 'thread',
        method: 'thread/start',
        params: { cwd: world.repo, config: trustsHooks && { bypass_hook_trust: true } },
      });
    } else if (!method && id === 'thread' && result) {
      send({
        id: 'turn',
        method: 'turn/start',
        params: { threadId: result.thread.id, input: [{ type: 'text', text: 'go' }] },
      });
    }
    return method === 'turn/completed' || error !== undefined;
  }
  return converse(world, [...argv, 'app-server', ...flags], { ...common, opening: OPENING, interruption, onMessage });
}

/** What the person does in Codex's /hooks. The keys and hashes are Codex's own, and so is the writing of its settings. */
export async function trustCodexHooks(world) {
  function onMessage({ id, result }, send) {
    if (id === 'hello') {
      send({ method: 'initialized' });
      send({ id: 'list', method: 'hooks/list', params: { cwds: [world.repo] } });
    } else if (id === 'list') {
      const states = result.data[0].hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
      const params = { keyPath: 'hooks.state', value: Object.fromEntries(states), mergeStrategy: 'upsert' };
      send({ id: 'trust', method: 'config/value/write', params });
    }
    return id === 'trust';
  }
  const argv = [
    join(realTools, 'codex'),
    '-c',
    'features.plugins=false',
    '-c',
    'analytics.enabled=false',
    'app-server',
  ];
  await converse(world, argv, { turn: newTurn(), opening: OPENING, onMessage });
}
