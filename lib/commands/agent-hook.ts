// What an agent's hook starts, outside the sandbox: agent NAME. It reads the event on stdin, and prints an answer or nothing.
// It runs after every command, so all that it takes to answer is loaded only when there may be something to say.

import { join } from 'node:path';
import type { CommandEvent, HookInput, MayMatter } from '../agents/events.js';
import { asText } from '../agents/hook-format.js';
import { findAgent } from '../agents/index.js';
import type { Agent, Situation } from '../agents/types.js';
import { swallow } from '../base/debug.js';
import { isDisabled } from '../base/disabled.js';
import { CommandLine } from '../diagnose/command.js';
import { lstat } from '../gate/look.js';
import { readStandardInput } from '../gate/read.js';
import { printable, writeAll } from '../gate/show.js';
import { findRepository } from '../git/repository.js';
import { allSubmodules } from '../git/submodules.js';
import { situationAt } from '../probe/situation.js';
import { takeNews } from '../queue/news.js';
import { hasQueueFiles, readablePlaces } from '../queue/places.js';
import { CRASH, hasGrown, logsOf, outcomeOf, startOf } from './hook/memory.js';
import { enterSession } from './hook/session.js';

/** The diagnosis's trigger words, in lower case. The build fills them in, which spares loading the rules. */
declare const TRIGGER_WORDS: string[];

const REACHES_THE_MODEL = /^(PostToolUse|AfterTool|UserPromptSubmit)/i;

/** Whether a wrapper has spoken lately, in output that the command may have thrown away. */
function hasFreshAdvice(cwd: string): boolean {
  const repository = findRepository(cwd);
  const places = repository ? readablePlaces(repository) : [];
  return places.some(({ folder }) => (lstat(join(folder, 'advice/last.json'))?.mtimeMs ?? 0) > startOf({}));
}

function quickLook({ project }: Situation): MayMatter {
  return (output, { command = '', cwd, hasFailed } = { cwd: project, hasFailed: false }) => {
    const text = output.toLowerCase();
    if (text.includes('rw: ') || TRIGGER_WORDS.some((word) => text.includes(word))) return true;
    const line = new CommandLine(command, cwd);
    if (line.mayHideOutput && hasFreshAdvice(cwd)) return true;
    const isUnseen = line.goesOnInBackground || line.errorFiles.length > 0;
    return (
      !line.onlyQuotes && (hasFailed || isUnseen || CRASH.test(output) || outcomeOf(project, line).read() !== undefined)
    );
  };
}

/** Whatever may start a program is reached through this. */
async function loadAnswers({ project }: Situation): Promise<typeof import('./agent-answers.js')> {
  const answers = await import('./agent-answers.js');
  await answers.learnWhatIsExposed([project]);
  return answers;
}

async function adviceOn(
  agent: Agent,
  input: HookInput,
  event: CommandEvent | undefined,
  situation: Situation,
  session: string,
): Promise<string[]> {
  if (!event && !logsOf(session).read()?.some(hasGrown)) return [];
  const { afterBackground, afterCommand, isFirstTime } = await loadAnswers(situation);
  // One event may reach two hooks: the user's and the project's.
  const call = input.tool_use_id ?? input.timestamp;
  const isNew = event && (call === undefined || isFirstTime(`${session} ${call} ${event.output}`));
  const own = isNew ? await afterCommand(agent, event, situation, session) : [];
  return own.length > 0 ? own : afterBackground(agent, situation, session);
}

async function answer(name: string): Promise<object | undefined> {
  const agent = findAgent(name);
  if (!agent?.hooks || isDisabled()) return undefined;
  const { hooks } = agent;
  const input = JSON.parse(readStandardInput()) as HookInput;
  const situation = situationAt([input.cwd, input.workspace_roots].flat().map(asText).find(Boolean));
  const newFolders = enterSession(input);
  if (newFolders.length > 0) (await import('./agent-answers.js')).rememberSessionFolders(newFolders);
  // The user's own hooks fire in every folder.
  if (!situation.commonDir || hooks.isForeign?.(input)) return undefined;
  if (/^(SessionStart|BeforeTool)$/i.test(asText(input.hook_event_name)))
    return (await loadAnswers(situation)).beforeWork(agent, input, situation);
  const session = `${name} ${asText(input.session_id ?? input.conversation_id)}`;
  const event = await hooks.read(input, situation, quickLook(situation));
  if (event?.type === 'turn-end') {
    const repository = findRepository(event.cwd);
    if (!repository || ![repository, ...allSubmodules(repository)].some(hasQueueFiles)) return undefined;
    const { atTurnEnd, isFirstTime } = await loadAnswers(situation);
    const turn = input.turn_id ?? input.prompt_id ?? input.timestamp;
    if (turn !== undefined && !isFirstTime(`${session} ${turn} ${input.last_assistant_message}`)) return undefined;
    const line = await atTurnEnd(agent, repository, situation);
    return line ? hooks.tellPerson?.(printable(`rw: ${line}`)) : undefined;
  }
  if (!REACHES_THE_MODEL.test(input.hook_event_name ?? '')) return undefined;
  const repository = findRepository(situation.project);
  const lines = [
    ...(await adviceOn(agent, input, event, situation, session)),
    ...(repository ? takeNews(repository) : []),
  ];
  if (lines.length === 0) return undefined;
  return hooks.tellModel(lines.map((line) => printable(`rw: ${line}`)).join('\n'), input);
}

// No fault of rw's may fail the agent's turn.
answer(process.argv[3] ?? '')
  .then((reply) => reply && writeAll(1, `${JSON.stringify(reply)}\n`))
  .catch(swallow)
  .finally(() => process.exit());
