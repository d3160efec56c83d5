// The end of one turn, for rw's MCP server: the question, the sending, and the line for the person. Once the person has
// said yes it finishes the job, also if the agent is closed meanwhile.

import { once } from 'node:events';
import type { HookEvents } from '../agents/events.js';
import { requireAgent } from '../agents/index.js';
import { EVENTS } from '../agents/list.js';
import { QUESTION_HOOK, type QuestionSupport, type TurnEnd } from '../agents/question.js';
import type { Agent } from '../agents/types.js';
import { restoreVariables } from '../base/aside.js';
import { swallow } from '../base/debug.js';
import { errorMessage } from '../base/errors.js';
import { learnWhatIsExposed, recordSettingsOf } from '../git/exposure.js';
import { findRepository, type Repository } from '../git/repository.js';
import { situationAt } from '../git/situation.js';
import { allSubmodules } from '../git/submodules.js';
import { findQuestionHook } from '../install/question.js';
import { operationOf } from '../operations/index.js';
import { isHomeReadOnly } from '../probe/files.js';
import { takeNews } from '../queue/news.js';
import { hasQueueFiles } from '../queue/places.js';
import { needsTerminal } from '../reasons/cures.js';
import type { Verdict } from '../replay/judge.js';
import { readReply, YES_WORD, type Reply } from '../replay/question.js';
import { askInWindow } from '../replay/window/ask.js';
import type { Size } from '../replay/window/offer.js';
import { deliveryLines } from '../replay/wording.js';
import { recordExposed } from '../user/record.js';
import { asMessage } from './message.js';
import { startFolders } from './session.js';
import { atTurnEnd } from './turn-end.js';

export interface HookAnswer {
  systemMessage?: string;
  /** With these the model carries on. */
  decision?: 'block';
  reason?: string;
}

type Start = { type: 'start'; agent: string; turn: TurnEnd; terminal?: Size; mayContinue: boolean };
export type ToTurn = Start | { type: 'reply'; reply: Reply | null };
export type FromTurn =
  { type: 'ask'; text: string; title: string; timeoutMs: number } | { type: 'end'; answer: HookAnswer };

const USUAL_TERMINAL: Size = { rows: 24, columns: 80 };
const MARGINS = 6;

const serverGone = once(process, 'disconnect');
const tell = (message: FromTurn): Promise<unknown> => new Promise((resolve) => process.send?.(message, resolve));

async function hear<Message extends ToTurn>(): Promise<Message | undefined> {
  const [message] = await Promise.race([once(process, 'message'), serverGone]);
  return message as Message | undefined;
}

/** The question ends well before the hook does: after that Claude Code would leave it open, and still pass on a yes. */
async function putQuestion(agent: Agent, text: string): Promise<Reply | undefined> {
  const hookMs = (Number(findQuestionHook(agent)?.handler.timeout) || QUESTION_HOOK.timeout / 2) * 1000;
  const timeoutMs = hookMs / 2 - performance.now();
  if (timeoutMs <= 0) return undefined;
  const reply = hear<Extract<ToTurn, { type: 'reply' }>>();
  await tell({ type: 'ask', text, title: `Type ${YES_WORD} to do this, outside the sandbox`, timeoutMs });
  const heard = await reply;
  return heard ? (heard.reply ?? undefined) : { action: 'none' };
}

function roomIn({ rowsShown, sharesServer }: QuestionSupport, { rows, columns }: Size = USUAL_TERMINAL): Size {
  const width = sharesServer ? Math.min(columns, USUAL_TERMINAL.columns) : columns;
  return { rows: rowsShown(Math.min(rows, USUAL_TERMINAL.rows)), columns: width - MARGINS };
}

/** `tried` is what the yes was to. `lines` are for the person. */
async function askPerson(
  agent: Agent,
  repository: Repository,
  { turn, terminal }: Start,
): Promise<{ tried: Verdict[]; lines: string[] }> {
  const [support, situation] = [agent.question, situationAt(turn.cwd)];
  const presence = await support?.presence(turn, situation);
  if (!support || !presence || presence === 'nobody') return { tried: [], lines: [] };
  let answerer: string | undefined;
  let reply: Reply | undefined;
  const isAlone = async (): Promise<boolean> => !(answerer = await support.findOtherAnswerer?.(turn, situation));
  const queues = [...allSubmodules(repository), repository].filter(hasQueueFiles);
  const tried = await askInWindow(repository.worktree, queues, {
    ...roomIn(support, terminal),
    agent: agent.title,
    session: turn.session,
    presence,
    async ask(text) {
      reply = (await isAlone()) ? await putQuestion(agent, text) : undefined;
      return reply?.action === 'accept' && !(await isAlone()) ? undefined : reply;
    },
  });
  if (answerer)
    return { tried, lines: [`A hook could answer in your place, so a yes takes a terminal: see ${answerer}`] };
  if (reply?.action === 'accept' && !readReply(reply))
    return { tried, lines: [`Nothing was sent, as only the word ${YES_WORD} is a yes`] };
  // Held and failed entries are reported with the rest of the queue.
  return { tried, lines: tried.filter(({ state }) => state !== 'held' && state !== 'failed').flatMap(deliveryLines) };
}

const leavesWorkForAgent = ({ entry, state, next }: Verdict): boolean =>
  state === 'done'
    ? operationOf(entry).isRunAgain === true
    : state === 'failed' && next !== null && !needsTerminal(next);

async function endTurn(start: Start): Promise<HookAnswer> {
  const { cwd } = start.turn;
  const [agent, situation, repository] = [requireAgent(start.agent), situationAt(cwd), findRepository(cwd)];
  if (!repository || isHomeReadOnly()) return {};
  recordExposed(startFolders({ cwd }));
  await learnWhatIsExposed(repository);
  await recordSettingsOf(agent, situation);
  // The variables may be another window's. Without PWD, none is taken to be meant for this repository.
  if (agent.question?.sharesServer) delete process.env.PWD;
  let hasWork = false;
  const lines = await atTurnEnd(agent, EVENTS[agent.name] as HookEvents, repository, situation, async () => {
    try {
      const asked = await askPerson(agent, repository, start);
      hasWork = asked.tried.some(leavesWorkForAgent);
      return asked.lines;
    } catch (error) {
      return [`the question stopped: ${errorMessage(error)}`];
    }
  });
  const news = start.mayContinue && hasWork ? takeNews(repository) : [];
  return {
    ...(lines.length > 0 && { systemMessage: asMessage(lines) }),
    ...(news.length > 0 && { decision: 'block', reason: asMessage(news) }),
  };
}

async function main(): Promise<void> {
  restoreVariables();
  const start = await hear<Start>();
  if (start) await tell({ type: 'end', answer: await endTurn(start) });
}

main()
  .catch(swallow)
  .finally(() => process.exit());
