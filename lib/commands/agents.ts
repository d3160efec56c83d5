import { relative } from 'node:path';
import { AGENT_NAMES, AGENTS, requireAgent } from '../agents/index.js';
import type { Agent } from '../agents/types.js';
import { EXIT, UserError } from '../base/errors.js';
import { indent } from '../base/text.js';
import { print } from '../gate/show.js';
import { requireRepository } from '../git/repository.js';
import { agentOwner, agentsInUse, isSetUpFor, writeAgentFiles } from '../install/agent-files.js';
import { needsGrant } from '../install/grant-file.js';
import { readLedger } from '../install/ledger.js';
import { installWrappers } from '../install/runtime.js';
import { undoChanges } from '../install/undo.js';
import { situationAt } from '../probe/situation.js';
import { requireWritableHome } from './shared/terminal.js';

async function undo(chosen: readonly Agent[], worktree: string): Promise<void> {
  const owners = chosen.map((agent) => agentOwner(agent, worktree));
  const restored = await undoChanges((owner) => owners.includes(owner));
  // Through a link, a file that has just lost its rule may be another agent's too.
  for (const other of AGENTS.filter((agent) => !chosen.includes(agent) && isSetUpFor(agent, worktree)))
    await writeAgentFiles(other, situationAt());
  print(
    restored.length > 0
      ? restored.map((file) => `Restored ${relative(worktree, file)}.`)
      : ['rw agents has changed nothing here.'],
  );
}

export async function agents(names: string[], options: { undo?: boolean }): Promise<void> {
  const named = names.map(requireAgent);
  const { worktree } = requireRepository();
  requireWritableHome('rw agents');
  if (options.undo) return undo(named.length > 0 ? named : AGENTS, worktree);
  const chosen = named.length > 0 ? named : agentsInUse(worktree);
  if (chosen.length === 0)
    throw new UserError(
      `this repository shows no sign of an agent. Name yours: ${AGENT_NAMES.join(', ')}.`,
      EXIT.usage,
    );
  installWrappers();
  for (const agent of chosen) {
    const files = await writeAgentFiles(agent, situationAt());
    const grant = (await needsGrant(agent, situationAt()))
      ? [
          `Its sandbox would stop rw, or a release script: rw grant --agent ${agent.name} shows the change that mends it.`,
        ]
      : [];
    print([
      ...files.map(([name, outcome]) => `${agent.title}: ${outcome} ${name}`),
      ...indent([...agent.notes, ...grant]),
    ]);
  }
  if (!readLedger().some(({ owner }) => owner === 'setup'))
    print(['Your shells do not have the wrappers or the prompt hook yet: run rw setup.']);
}
