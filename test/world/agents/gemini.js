import { join } from 'node:path';
import { agentTools } from '../paths.js';
import { converse, newTurn, nextStep, startModel } from './conversation.js';

/** Without `approve` this is `gemini -p`. With it, `gemini --acp`, whose every question gets that answer, and which runs no hooks. */
export async function gemini(world, steps, { approve, ...options } = {}) {
  const turn = newTurn();
  const model = await startModel(async (path, { tools = [], contents = [] }) => {
    if (path.includes(':countTokens')) return { totalTokens: 1 };
    let step;
    if (JSON.stringify(tools).includes('run_shell_command')) {
      turn.context = JSON.stringify(contents);
      const responses = contents
        .flatMap(({ parts }) => parts)
        .flatMap(({ functionResponse }) => functionResponse?.response ?? []);
      turn.results = responses.map((response) => Object.values(response).join('\n'));
      step = await nextStep(steps, turn);
    }
    const part = step
      ? { functionCall: { name: 'run_shell_command', args: typeof step === 'string' ? { command: step } : step } }
      : { text: 'done' };
    const answer = {
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { totalTokenCount: 1 },
    };
    return path.includes(':stream') ? [answer] : answer;
  });
  const argv = [join(agentTools, 'gemini'), '-m', 'gemini-2.5-pro'];
  const env = {
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_API_KEY: 'dummy',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    ...options.env,
  };
  const common = { ...options, turn, model, env };
  if (approve === undefined)
    return converse(world, [...argv, '--allowed-tools', 'run_shell_command', '-o', 'stream-json', '-p', 'go'], common);

  const call = (id, method, params) => ({ jsonrpc: '2.0', id, method, params });
  function onMessage({ id, method, params, result, error }, send) {
    if (method === 'session/request_permission') {
      turn.approvals.push(params.toolCall);
      const isYes = typeof approve === 'function' ? approve(params.toolCall) : approve;
      send({
        jsonrpc: '2.0',
        id,
        result: { outcome: { outcome: 'selected', optionId: isYes ? 'proceed_once' : 'cancel' } },
      });
    } else if (result && id === 'hello') send(call('session', 'session/new', { cwd: world.repo, mcpServers: [] }));
    else if (result && id === 'session')
      send(call('prompt', 'session/prompt', { sessionId: result.sessionId, prompt: [{ type: 'text', text: 'go' }] }));
    else return result !== undefined || error !== undefined;
  }
  const opening = [call('hello', 'initialize', { protocolVersion: 1, clientCapabilities: {} })];
  return converse(world, [...argv, '--acp'], { ...common, opening, onMessage });
}
