// What an agent's hook starts, outside the sandbox: agent NAME. It reads the event on stdin, and prints an answer or nothing.
// It runs after every command, so all that it takes to answer is loaded only when there may be something to say.

import { readFileSync } from 'node:fs';
import { asText } from '../agents/hook-format.js';
import { findAgent } from '../agents/index.js';
import type { HookInput } from '../agents/types.js';
import { swallow } from '../base/debug.js';
import { isDisabled } from '../base/disabled.js';
import { printable, writeAll } from '../base/output.js';
import { findRepository } from '../git/repository.js';
import { situationAt } from '../probe/situation.js';
import { hasQueueFiles } from '../queue/places.js';

/** The diagnosis's trigger words, in lower case. The build fills them in, which spares loading the rules. */
declare const TRIGGER_WORDS: string[];

function mayMatter(output: string): boolean {
  const text = output.toLowerCase();
  return text.includes('rw: ') || TRIGGER_WORDS.some((word) => text.includes(word));
}

async function answer(name: string): Promise<object | undefined> {
  const agent = findAgent(name);
  if (!agent?.hooks || isDisabled()) return undefined;
  const { hooks } = agent;
  const input = JSON.parse(readFileSync(0, 'utf8')) as HookInput;
  const situation = situationAt([input.cwd, input.workspace_roots].flat().map(asText).find(Boolean));
  // The hook starts in the workspace, where a relative name could find a program.
  process.chdir('/');
  const event = await hooks.read(input, situation, mayMatter);
  if (event?.type === 'turn-end') {
    const repository = findRepository(event.cwd);
    if (!repository || !hasQueueFiles(repository)) return undefined;
    const line = await (await import('./agent-answers.js')).atTurnEnd(agent, repository, situation);
    return line ? hooks.tellPerson?.(printable(`rw: ${line}`)) : undefined;
  }
  if (!event || !(event.hasFailed || event.isCut || event.blockedHosts?.length || event.output.includes('rw: ')))
    return undefined;
  const { afterCommand, isFirstTime } = await import('./agent-answers.js');
  const lines = await afterCommand(agent, event, situation);
  // One event may reach two hooks: the user's and the project's.
  const call = input.tool_use_id ?? input.timestamp;
  if (lines.length === 0 || (call !== undefined && !isFirstTime(`${input.session_id} ${call} ${event.output}`)))
    return undefined;
  return hooks.tellModel(lines.map((line) => printable(`rw: ${line}`)).join('\n'), input);
}

// No fault of rw's may fail the agent's turn.
answer(process.argv[3] ?? '')
  .then((reply) => reply && writeAll(1, `${JSON.stringify(reply)}\n`))
  .catch(swallow)
  .finally(() => process.exit());
