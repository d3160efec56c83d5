// What an agent's hook starts, outside the sandbox: agent NAME. It reads the event on stdin, and prints an answer or nothing.
// It runs after every command, so all that it takes to answer is loaded only when there may be something to say.

import type { CommandEvent, HookEvents, HookInput } from '../agents/events.js';
import { asText } from '../agents/hook-format.js';
import { EVENTS } from '../agents/list.js';
import type { Agent, Situation } from '../agents/types.js';
import { swallow } from '../base/debug.js';
import { isDisabled } from '../base/disabled.js';
import { sha256 } from '../base/hash.js';
import { readStandardInput } from '../gate/read.js';
import { writeAll } from '../gate/show.js';
import { findRepository, type Repository } from '../git/repository.js';
import { situationAt } from '../git/situation.js';
import { allSubmodules } from '../git/submodules.js';
import { newsFolder, newsIn } from '../queue/news-folder.js';
import { hasQueueFiles, hasStaleCopies } from '../queue/places.js';
import { hasGrown, logsOf, takeoverOf } from './memory.js';
import { asMessage } from './message.js';
import { needsDiagnosis, quickLook } from './quick-look.js';
import { enterSession } from './session.js';

const REACHES_THE_MODEL = /^(PostToolUse|AfterTool|UserPromptSubmit)/i;

const CALLS_APART_MS = 500;

type Answers = typeof import('./agent-answers.js');

interface HookCall {
  name: string;
  events: HookEvents;
  input: HookInput;
  situation: Situation;
  session: string;
}

const withSubmodules = (repository: Repository): Repository[] => [repository, ...allSubmodules(repository)];

/** The larger bundle has its own copy of the gate's state, so it must be told the session too. */
async function loadLargerPart(input: HookInput): Promise<Answers> {
  const answers = await import('./agent-answers.js');
  answers.enterSession(input);
  return answers;
}

/** Whatever may start a program is reached through this. */
async function loadAnswers({ name, input, situation }: HookCall): Promise<[Answers, Agent]> {
  const answers = await loadLargerPart(input);
  await answers.learnWhatIsExposed(findRepository(situation.project));
  const agent = answers.requireAgent(name);
  await answers.recordSettingsOf(agent, situation);
  return [answers, agent];
}

async function adviceOn(
  hookCall: HookCall,
  event: CommandEvent | undefined,
): Promise<{ lines: string[]; forPerson?: string }> {
  const { events, input, situation, session } = hookCall;
  const isSuspect = event && needsDiagnosis(event, situation);
  if (!isSuspect && !logsOf(session).read()?.some(hasGrown)) return { lines: [] };
  const [{ afterBackground, afterCommand, isFirstTime, whyNotStarted }, agent] = await loadAnswers(hookCall);
  // One event may reach two hooks: the user's and the project's.
  const call = input.tool_use_id ?? input.timestamp;
  const isNew = isSuspect && (call === undefined || isFirstTime(`${session} ${call} ${event.output}`));
  const fault = isNew && whyNotStarted(agent, events, event, session);
  if (fault) return { lines: [fault.forModel], forPerson: fault.forPerson };
  const own = isNew ? await afterCommand(agent, event, situation, session) : [];
  return { lines: own.length > 0 ? own : await afterBackground(agent, situation, session) };
}

/** The agent calls rw's MCP server and this hook side by side. If the server is there, it speaks for both. */
async function isTakenOver(session: string): Promise<boolean> {
  const hasCalled = (): boolean => (takeoverOf(session).read() ?? 0) > performance.timeOrigin - CALLS_APART_MS;
  while (!hasCalled() && performance.now() < CALLS_APART_MS) await new Promise((resolve) => setTimeout(resolve, 20));
  return hasCalled();
}

async function lineAtTurnEnd(hookCall: HookCall, cwd: string): Promise<string | undefined> {
  const { events, input, situation, session } = hookCall;
  const repository = findRepository(cwd);
  if (!repository || !withSubmodules(repository).some(hasQueueFiles)) return undefined;
  const [{ atTurnEnd, isFirstTime }, agent] = await loadAnswers(hookCall);
  if (agent.question && (await isTakenOver(session))) return undefined;
  const turn = input.turn_id ?? input.prompt_id ?? input.timestamp;
  if (turn !== undefined && !isFirstTime(`${session} ${turn} ${input.last_assistant_message}`)) return undefined;
  return (await atTurnEnd(agent, events, repository, situation)).join(' ');
}

async function keepQueue(hookCall: HookCall): Promise<void> {
  const here = findRepository(hookCall.situation.project);
  for (const repository of here ? withSubmodules(here).filter(hasStaleCopies) : []) {
    const [{ KINDS, renewCopies }] = await loadAnswers(hookCall);
    await renewCopies(repository, KINDS).catch(swallow);
  }
}

async function newsOf({ input, situation }: HookCall): Promise<string[]> {
  const repository = findRepository(situation.project);
  const hasNews = ({ commonDir }: Repository): boolean => newsIn(newsFolder(sha256(commonDir))).length > 0;
  return repository && withSubmodules(repository).some(hasNews)
    ? (await loadLargerPart(input)).takeNews(repository)
    : [];
}

async function answer(name: string): Promise<object | undefined> {
  const events = EVENTS[name];
  if (!events || isDisabled()) return undefined;
  const input = JSON.parse(readStandardInput()) as HookInput;
  if (input.hook_event_name === 'rw doctor') return {};
  const situation = situationAt([input.cwd, input.workspace_roots].flat().map(asText).find(Boolean));
  const newFolders = enterSession(input);
  if (newFolders.length > 0) (await loadLargerPart(input)).recordExposed(newFolders);
  if (events.isForeign?.(input)) return undefined;
  await events.keep?.(input);
  // The user's own hooks fire in every folder.
  if (!situation.commonDir) return undefined;
  const session = `${name} ${asText(input.session_id ?? input.conversation_id)}`;
  const hookCall = { name, events, input, situation, session };
  if (/^(SessionStart|BeforeTool)$/i.test(asText(input.hook_event_name))) {
    const [{ beforeWork }, agent] = await loadAnswers(hookCall);
    return beforeWork(agent, events, input, situation);
  }
  await keepQueue(hookCall);
  const event = await events.read(input, situation, quickLook(situation));
  if (event?.type === 'turn-end') {
    const line = await lineAtTurnEnd(hookCall, event.cwd);
    return line ? events.tellPerson?.(asMessage([line])) : undefined;
  }
  if (!REACHES_THE_MODEL.test(input.hook_event_name ?? '')) return undefined;
  const { lines: advice, forPerson } = await adviceOn(hookCall, event);
  const lines = [...advice, ...(await newsOf(hookCall))];
  if (lines.length === 0) return undefined;
  return {
    ...events.tellModel(asMessage(lines), input),
    ...(forPerson && events.tellPerson?.(asMessage([forPerson]))),
  };
}

// No fault of rw's may fail the agent's turn.
answer(process.argv[3] ?? '')
  .then((reply) => reply && writeAll(1, `${JSON.stringify(reply)}\n`))
  .catch(swallow)
  .finally(() => process.exit());
