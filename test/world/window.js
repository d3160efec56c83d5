// The agent's side of rw's MCP server, for the cases that need no real agent.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { replyTo } from './agents/conversation.js';

/** Starts the server as the agent's settings say. `endTurn(reply)` resolves to the hook's answer, and the questions. */
export async function openWindow(world, { agent = 'claude', transcript = '', ...options } = {}) {
  const command = [world.path('../.local/share/rw-flush/launch'), 'ask', agent];
  const { argv, cwd, env } = world.launch(options.around?.(command) ?? command, options);
  const server = spawn(argv[0], argv.slice(1), { cwd, env, detached: true, stdio: ['pipe', 'pipe', 'inherit'] });
  const close = () => server.stdin.end();
  world.onClose(close);
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  server.stdin.on('error', () => {});
  let turn;
  createInterface({ input: server.stdout }).on('line', async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (method === 'elicitation/create') send({ id, result: await replyTo(turn, turn, params) });
    else if (!method) server.emit(id, result);
  });
  async function request(method, params) {
    send({ id: method, method, params });
    return (await once(server, method))[0];
  }
  const clientInfo = { name: agent, version: '1' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: { elicitation: {} }, clientInfo });
  send({ method: 'notifications/initialized' });
  async function endTurn(reply, more) {
    turn = { reply, questions: [] };
    const input = { cwd, session_id: 'one', stop_hook_active: 'false', transcript_path: transcript, ...more };
    const { content } = await request('tools/call', { name: 'turn_ended', arguments: input });
    return { systemMessage: '', ...JSON.parse(content[0].text), questions: turn.questions };
  }
  return { endTurn, close };
}
