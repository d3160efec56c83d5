// What an agent's hook starts, outside the sandbox: agent NAME. It reads the event on stdin, and prints an answer or nothing.
// It runs after every command, so all that it takes to answer is loaded only when there may be something to say.

import type { HookInput } from '../agents/events.js';
import { asText } from '../agents/hook-format.js';
import { findAgent } from '../agents/index.js';
import type { Situation } from '../agents/types.js';
import { swallow } from '../base/debug.js';
import { isDisabled } from '../base/disabled.js';
import { readStandardInput } from '../gate/read.js';
import { printable, writeAll } from '../gate/show.js';
import { findRepository } from '../git/repository.js';
import { situationAt } from '../probe/situation.js';
import { hasQueueFiles } from '../queue/places.js';
import { enterSession } from './hook/session.js';

/** The diagnosis's trigger words, in lower case. The build fills them in, which spares loading the rules. */
declare const TRIGGER_WORDS: string[];

function mayMatter(output: string): boolean {
  const text = output.toLowerCase();
  return text.includes('rw: ') || TRIGGER_WORDS.some((word) => text.includes(word));
}

/** Whatever may start a program is reached through this. */
async function loadAnswers({ project }: Situation): Promise<typeof import('./agent-answers.js')> {
  const answers = await import('./agent-answers.js');
  await answers.learnWhatIsExposed([project]);
  return answers;
}

async function answer(name: string): Promise<object | undefined> {
  const agent = findAgent(name);
  if (!agent?.hooks || isDisabled()) return undefined;
  const { hooks } = agent;
  const input = JSON.parse(readStandardInput()) as HookInput;
  const situation = situationAt([input.cwd, input.workspace_roots].flat().map(asText).find(Boolean));
  const newFolders = enterSession(input);
  if (newFolders.length > 0) (await import('./agent-answers.js')).rememberSessionFolders(newFolders);
  const event = await hooks.read(input, situation, mayMatter);
  if (event?.type === 'turn-end') {
    const repository = findRepository(event.cwd);
    if (!repository || !hasQueueFiles(repository)) return undefined;
    const line = await (await loadAnswers(situation)).atTurnEnd(agent, repository, situation);
    return line ? hooks.tellPerson?.(printable(`rw: ${line}`)) : undefined;
  }
  if (!event || !(event.hasFailed || event.isCut || event.blockedHosts?.length || event.output.includes('rw: ')))
    return undefined;
  const { afterCommand, isFirstTime } = await loadAnswers(situation);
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
