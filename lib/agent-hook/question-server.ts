// rw's MCP server, a child of the agent: ask NAME. It lasts for the whole session, so it only carries messages. Each turn
// that has a queue gets a process of its own (question.ts), which reads the settings and the queue afresh.

import { Server, type ServerContext } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { join } from 'node:path';
import { asText } from '../agents/hook-format.js';
import { SERVER_NAME, TOOL_NAME } from '../agents/question.js';
import { swallow } from '../base/debug.js';
import { isDisabled } from '../base/disabled.js';
import { attempt } from '../base/errors.js';
import { packageRoot } from '../base/paths.js';
import { forkOwnScript, runNow } from '../gate/run.js';
import { findRepository } from '../git/repository.js';
import { allSubmodules } from '../git/submodules.js';
import { hasQueueFiles } from '../queue/places.js';
import type { Reply } from '../replay/question.js';
import type { Size } from '../replay/window/offer.js';
import { readSettings } from '../user/settings.js';
import { takeoverOf } from './memory.js';
import type { FromTurn, HookAnswer, ToTurn } from './question.js';

/** How often in a row the agent is sent back to work. */
const CONTINUATION_LIMIT = 3;

const CRASHED = {
  systemMessage: 'rw: something is queued, and rw could not ask about it here. Run rw-flush in a terminal.',
};

const agent = process.argv[3] ?? '';
const server = new Server({ name: SERVER_NAME, version: '1' }, { capabilities: { tools: {} } });
const continuations = new Map<string, number>();

/** Cancelling the request closes the dialog, and a later answer then reaches nobody. */
async function elicit(
  { text, title, timeoutMs }: Extract<FromTurn, { type: 'ask' }>,
  signal: AbortSignal,
): Promise<Reply | null> {
  if (!server.getClientCapabilities()?.elicitation) return null;
  const requestedSchema = {
    type: 'object' as const,
    properties: { answer: { type: 'string' as const, title } },
    required: ['answer'],
  };
  try {
    const { action, content } = await server.elicitInput(
      { message: text, requestedSchema },
      { timeout: timeoutMs, signal },
    );
    return { action: action === 'cancel' ? 'none' : action, text: asText(content?.answer) };
  } catch {
    return { action: 'none' };
  }
}

function runTurn(start: ToTurn, { mcpReq: { signal } }: ServerContext): Promise<HookAnswer> {
  const child = forkOwnScript(join(packageRoot, 'dist/commands/question.js'));
  const tell = (message: ToTurn): void => void child.send(message, () => {});
  return new Promise((resolve) => {
    child.on('message', (message: FromTurn) => {
      if (message.type === 'end') resolve(message.answer);
      else void elicit(message, signal).then((reply) => tell({ type: 'reply', reply }));
    });
    child.on('error', () => resolve(CRASHED)).on('close', () => resolve(CRASHED));
    tell(start);
  });
}

/** Undefined for an editor or a desktop app. */
function terminalSize(): Size | undefined {
  const [rows, columns] = runNow(['sh', '-c', 'stty size </dev/tty']).stdout.split(' ').map(Number);
  return rows && columns ? { rows, columns } : undefined;
}

async function atStop(input: Record<string, unknown>, context: ServerContext): Promise<HookAnswer> {
  const [cwd, session, transcript] = [asText(input.cwd), asText(input.session_id), asText(input.transcript_path)];
  const repository = cwd && !isDisabled() ? findRepository(cwd) : undefined;
  if (!repository || ![repository, ...allSubmodules(repository)].some(hasQueueFiles)) return {};
  if (!attempt(readSettings)?.askInAgent) return {};
  takeoverOf(`${agent} ${session}`).write(Date.now());
  const count = String(input.stop_hook_active) === 'true' ? (continuations.get(session) ?? 0) + 1 : 0;
  continuations.set(session, count);
  const turn = { cwd, session, transcript, pid: process.ppid };
  return runTurn(
    { type: 'start', agent, turn, terminal: terminalSize(), mayContinue: count < CONTINUATION_LIMIT },
    context,
  );
}

// It starts in the workspace, which may be deleted under it.
process.chdir('/');
// The model is offered no tool. A hook can call one all the same.
server.setRequestHandler('tools/list', () => ({ tools: [] }));
server.setRequestHandler('tools/call', async ({ params }, context) => {
  const answer = params.name === TOOL_NAME ? await atStop(params.arguments ?? {}, context).catch(swallow) : undefined;
  return { content: [{ type: 'text', text: JSON.stringify(answer ?? {}) }] };
});
server.onclose = (): void => process.exit();
void server.connect(new StdioServerTransport());
