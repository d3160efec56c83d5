import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentTools } from '../paths.js';
import { until } from '../terminal.js';
import { answerTo, converse, newTurn, nextStep, startModel } from './conversation.js';

/** Its own screen, where the person turns down each request for more. `gemini -p` would wait for that answer for ever. */
async function atTerminal(world, argv, { turn, model, env, around = (words) => words }, isDone) {
  const terminal = world.terminal(around(['sh', '-c', 'stty rows 50 cols 160; exec "$@"', 'sh', ...argv, '-i', 'go']), {
    env,
  });
  turn.interrupt = () => terminal.type('\x1b');
  for (let from = 0; !isDone();) {
    await until(
      () => isDone() || terminal.text.slice(from).includes('3. No, suggest changes'),
      () => terminal.text.slice(-3000),
    );
    // The question may only have been drawn again, and then a digit does no harm.
    await sleep(300);
    from = terminal.text.length;
    terminal.type('3');
  }
  terminal.kill();
  model.close();
  return turn;
}

/** Without `approve` this is `gemini -p`. With it, `gemini --acp`, whose every question gets that answer, and which runs no hooks. */
export async function gemini(world, steps, { approve, isInteractive, ...options } = {}) {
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
    // Its sandbox can write to no other, and it keeps its own books there.
    TMPDIR: '/tmp',
    ...options.env,
  };
  const common = { ...options, turn, model, env };
  if (isInteractive)
    return atTerminal(
      world,
      [...argv, '--allowed-tools', 'run_shell_command'],
      common,
      () => turn.results.length === steps.length,
    );
  if (approve === undefined)
    return converse(world, [...argv, '--allowed-tools', 'run_shell_command', '-o', 'stream-json', '-p', 'go'], common);

  const call = (id, method, params) => ({ jsonrpc: '2.0', id, method, params });
  let sessionId;
  const interruption = () => call(undefined, 'session/cancel', { sessionId });
  function onMessage({ id, method, params, result, error }, send) {
    if (method === 'session/request_permission') {
      turn.approvals.push(params.toolCall);
      void answerTo(approve, params.toolCall).then((isYes) => {
        const outcome = { outcome: 'selected', optionId: isYes ? 'proceed_once' : 'cancel' };
        send({ jsonrpc: '2.0', id, result: { outcome } });
      });
    } else if (result && id === 'hello') send(call('session', 'session/new', { cwd: world.repo, mcpServers: [] }));
    else if (result && id === 'session') {
      ({ sessionId } = result);
      send(call('prompt', 'session/prompt', { sessionId, prompt: [{ type: 'text', text: 'go' }] }));
    } else return result !== undefined || error !== undefined;
  }
  const opening = [call('hello', 'initialize', { protocolVersion: 1, clientCapabilities: {} })];
  return converse(world, [...argv, '--acp'], { ...common, opening, interruption, onMessage });
}
