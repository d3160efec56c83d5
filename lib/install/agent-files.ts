import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../agents/types.js';
import { addBlock } from './edit.js';
import { addSessionHook } from './session-hook.js';
import { inWorktree } from './user-file.js';

export const agentOwner = (agent: Agent, worktree: string): string => `agents ${agent.name} ${worktree}`;

function ruleFor(agent: Agent): string[] {
  return [
    '## When the sandbox blocks a command',
    '',
    `- A push needs the network and nothing more. Ask for just that: ${agent.askOnce(['network'])}.`,
    '- Exit code 75 means queued, and NOT pushed or published. Tell the user so, and finish the rest of the workflow;',
    '  `rw run -- COMMAND` carries a script past its pushes. `rw status` lists what waits.',
    '- Lines that start with `rw:` name what the sandbox denied, and the narrowest fix. A denial is no reason to rewrite',
    '  a correct command or correct code, to turn off signing, or to skip a hook.',
  ];
}

/** Resolves to each file's name in the worktree, and whether it changed. */
export async function writeAgentFiles(agent: Agent, worktree: string): Promise<[name: string, changed: boolean][]> {
  const owner = agentOwner(agent, worktree);
  const written: [string, boolean][] = [];
  for (const { path, header, onlyIfPresent } of agent.ruleFiles) {
    if (onlyIfPresent && !existsSync(join(worktree, path))) continue;
    const edit = { body: ruleFor(agent), header, comment: 'html', position: 'end' } as const;
    written.push([path, await addBlock(owner, inWorktree(worktree, path), edit)]);
  }
  const { sessionHookFile: hookFile } = agent;
  if (hookFile) written.push([hookFile, await addSessionHook(owner, inWorktree(worktree, hookFile))]);
  return written;
}
