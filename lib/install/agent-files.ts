import { homedir } from 'node:os';
import { join } from 'node:path';
import { AGENTS } from '../agents/index.js';
import type { Agent, Situation } from '../agents/types.js';
import { attempt } from '../base/errors.js';
import { groupBy } from '../base/lists.js';
import { exists, follow } from '../gate/look.js';
import { ruleFileAt } from '../gate/writable.js';
import { removeFile } from '../gate/write.js';
import { addAgentHooks } from './agent-hooks.js';
import { hasBlock, takeBlock } from './blocks.js';
import { addBlock } from './edit.js';
import { readLedger } from './ledger.js';
import { undoChanges } from './undo.js';
import { inWorktree, readBytes, writeBytes } from './user-file.js';

export const agentOwner = (agent: Agent, worktree: string): string => `agents ${agent.name} ${worktree}`;

export const isSetUpFor = (agent: Agent, worktree: string): boolean =>
  readLedger().some(({ owner }) => owner === agentOwner(agent, worktree));

/** The agents that have files in the project, or failing that a folder in the user's home. */
export function agentsInUse(worktree: string, { alsoInHome = false } = {}): Agent[] {
  const inProject = AGENTS.filter(({ signs }) => signs.some((sign) => exists(join(worktree, sign))));
  return AGENTS.filter(
    (agent) => inProject.includes(agent) || (alsoInHome && exists(join(homedir(), agent.signs[0] ?? ''))),
  );
}

/** `readers` are all the agents that read the file, which through a link may be several. */
function ruleFor(readers: readonly Agent[]): string[] {
  return [
    '## When the sandbox blocks a command',
    '',
    '- Try a plain `git push` first, without asking for more. If the sandbox blocks it, rw queues it. A request that is turned down',
    '  runs nothing, and so queues nothing.',
    ...readers.map(
      ({ title, asksForNetwork }) =>
        `- If it must go out at once, a push needs only the network. In ${title}: ${asksForNetwork}.`,
    ),
    ...readers.flatMap(({ title, ruleNote }) => (ruleNote ? `- In ${title}, ${ruleNote}.` : [])),
    '- Exit code 75 means queued, and NOT pushed or published. Tell the user so, and finish the rest of the workflow;',
    '  `rw run -- COMMAND` carries a script past its pushes. `rw status` lists what waits.',
    '- Lines that start with `rw:` name what the sandbox denied, and the narrowest fix. A denial is no reason to rewrite',
    '  a correct command or correct code, to turn off signing, or to skip a hook.',
  ];
}

/** For each real file, the agents whose rule goes there. */
async function readersByFile(situation: Situation): Promise<Map<string, Agent[]>> {
  const files = new Map(
    await Promise.all(AGENTS.map(async (agent) => [agent, await agent.ruleFiles(situation)] as const)),
  );
  return groupBy(AGENTS, (agent) =>
    (files.get(agent) ?? []).map(({ path }) => follow(join(situation.project, path)).end),
  );
}

/** Takes the rule out of a file that the agent does not read, or where it displaces the team's. Resolves to whether it was there. */
async function migrate(owner: string, file: string, readers: readonly Agent[] | undefined): Promise<boolean> {
  if (!hasBlock(readBytes(file) ?? '')) return false;
  if (readers) return addBlock(owner, file, { body: ruleFor(readers), comment: 'html', position: 'end' });
  await undoChanges((_, change) => change.type === 'block' && change.file === file);
  // A block that came with the repository is in no ledger of this user's.
  const text = readBytes(file) ?? '';
  if (!hasBlock(text)) return true;
  const rest = takeBlock(text, '\n', ruleFor(AGENTS));
  if (rest.trim() === '') removeFile(file);
  else writeBytes(file, rest);
  return true;
}

/** Resolves to each file's name in the worktree, and what became of it. */
export async function writeAgentFiles(agent: Agent, situation: Situation): Promise<[name: string, outcome: string][]> {
  const { project } = situation;
  const owner = agentOwner(agent, project);
  const readers = await readersByFile(situation);
  const written: [string, string][] = [];
  const note = (name: string, hasChanged: boolean): void =>
    void written.push([name, hasChanged ? 'wrote' : 'up to date:']);
  for (const { path, header } of await agent.ruleFiles(situation)) {
    const file = ruleFileAt(project, path);
    note(
      path,
      await addBlock(owner, file, {
        body: ruleFor(readers.get(file) ?? [agent]),
        header,
        comment: 'html',
        position: 'end',
      }),
    );
  }
  for (const path of agent.formerRuleFiles ?? []) {
    const file = attempt(() => ruleFileAt(project, path));
    if (file && (await migrate(owner, file, readers.get(file))))
      written.push([path, readers.has(file) ? 'wrote' : 'took its old rule out of']);
  }
  const { hooks } = agent;
  if (hooks) note(hooks.file, await addAgentHooks(owner, agent, hooks, inWorktree(project, hooks.file)));
  return written;
}
