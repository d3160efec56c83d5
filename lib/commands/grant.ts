import { structuredPatch } from 'diff';
import type { Grant } from '../agents/cures.js';
import { AGENTS, requireAgent } from '../agents/index.js';
import type { Agent } from '../agents/types.js';
import { EXIT, UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { print, printWhole } from '../gate/show.js';
import { makeFolder } from '../gate/write.js';
import { requireRepository } from '../git/repository.js';
import { isSetUpFor } from '../install/agent-files.js';
import { draftSettings, settingsPath } from '../install/grant-file.js';
import { readBytes, toBytes, writeBytes } from '../install/user-file.js';
import { situationAt } from '../probe/situation.js';
import { readDenials } from '../queue/denials.js';
import { askForKey, isYes } from './shared/keys.js';
import { hasPersonAtTerminal } from './shared/terminal.js';

interface Options {
  agent?: string;
  dryRun?: boolean;
  hostsOnly?: boolean;
}

/** Without context lines: a settings file may hold tokens. */
function diffLines(before: string, after: string): string[] {
  return structuredPatch('', '', before, after, '', '', { context: 0 }).hunks.flatMap((hunk) => [
    `@@ line ${hunk.newStart} @@`,
    ...hunk.lines
      .filter((line) => !line.startsWith('\\'))
      .map((line) => line.replace(/\r$/, '').replaceAll('\t', '  ')),
  ]);
}

async function offer({ title }: Agent, grant: Grant, worktree: string, isDryRun: boolean): Promise<void> {
  const { file: name, changes, steps, folders } = grant;
  const refusals = unique(grant.refusals);
  if (changes.length === 0 && steps.length > 0)
    return print([`${title}: in ${abbreviateHome(name)}, ${unique(steps).join('; ')}.`, ...refusals]);
  const { file, bytes, before, after } = await draftSettings(grant, worktree);
  if (after === before) return print([`${title}: nothing to add to ${abbreviateHome(name)}.`, ...refusals]);
  printWhole([`${title}: ${abbreviateHome(name)}`, ...diffLines(before, after), ...unique(grant.remarks), ...refusals]);
  print(['These requests come from inside the sandbox. Accept only hosts and folders that you know.']);
  if (isDryRun) return;
  if (!hasPersonAtTerminal())
    throw new UserError('nothing was changed: only a person at a terminal, with no sign of an agent, can say yes.');
  if (!isYes(await askForKey('Write this? [y/N]'))) return print(['Nothing was changed.']);
  if ((readBytes(file) ?? '') !== bytes || settingsPath(name, worktree) !== file) {
    throw new UserError(`${abbreviateHome(name)} changed meanwhile, and was left alone. Run rw grant again.`);
  }
  for (const folder of folders) makeFolder(folder);
  writeBytes(file, toBytes(after));
  print([`Written. Restart ${title} if it does not pick that up.`]);
}

export async function grant(options: Options): Promise<void> {
  const named = options.agent === undefined ? undefined : requireAgent(options.agent);
  const repository = requireRepository();
  const { worktree } = repository;
  const denials = readDenials(repository);
  let hasOffered = false;
  for (const agent of named ? [named] : AGENTS) {
    const own = denials.filter((denial) => denial.agent === agent.name || (named && denial.agent === 'unknown'));
    const cures = await agent.cures(situationAt());
    const isInUse = named !== undefined || isSetUpFor(agent, worktree);
    const proposal = cures.forGood(own.length > 0 ? own : isInUse ? (cures.foreseen ?? []) : [], options);
    if (own.length === 0 && proposal.changes.length === 0) continue;
    hasOffered = true;
    await offer(agent, proposal, worktree, options.dryRun ?? false);
  }
  if (hasOffered) return;
  if (!named && denials.length > 0)
    throw new UserError(
      'the recorded denials do not say whose sandbox it was. Name the agent with --agent.',
      EXIT.usage,
    );
  print([`No denial${named ? ` by ${named.title}` : ''} has been recorded in this repository.`]);
}
