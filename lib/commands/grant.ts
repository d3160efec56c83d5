import { mkdirSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { structuredPatch } from 'diff';
import { AGENTS, requireAgent } from '../agents/index.js';
import type { Agent } from '../agents/types.js';
import { EXIT, UserError } from '../base/errors.js';
import { print } from '../base/output.js';
import { abbreviateHome } from '../base/paths.js';
import { requireRepository } from '../git/repository.js';
import { proposeGrants } from '../install/grants.js';
import { changeSettings } from '../install/settings-text.js';
import { inWorktree, readBytes, toBytes, writeBytes } from '../install/user-file.js';
import { readDenials, type DenialRecord } from '../queue/denials.js';
import { askForKey, isYes } from './shared/keys.js';
import { hasPersonAtTerminal } from './shared/terminal.js';

/** Without context lines: a settings file may hold tokens. */
function diffLines(before: string, after: string): string[] {
  return structuredPatch('', '', before, after, '', '', { context: 0 }).hunks.flatMap((hunk) => [
    `@@ line ${hunk.newStart} @@`,
    ...hunk.lines
      .filter((line) => !line.startsWith('\\'))
      .map((line) => line.replace(/\r$/, '').replaceAll('\t', '  ')),
  ]);
}

async function grantFor(
  agent: Agent,
  denials: readonly DenialRecord[],
  worktree: string,
  isDryRun: boolean,
): Promise<void> {
  const name = agent.settingsFile();
  const file = isAbsolute(name) ? name : inWorktree(worktree, name);
  const bytes = readBytes(file) ?? '';
  const before = Buffer.from(bytes, 'latin1').toString();
  if (toBytes(before) !== bytes) throw new UserError(`${abbreviateHome(name)} is not UTF-8 text. Save it as UTF-8.`);
  const { changes, folders, remarks } = proposeGrants(agent, denials);
  const after = await changeSettings(name, before, changes);
  if (after === before) {
    return print([
      `${agent.title}: nothing to add to ${abbreviateHome(name)}.`,
      ...remarks.filter((remark) => remark.startsWith('Not')),
    ]);
  }
  print([`${agent.title}: ${abbreviateHome(name)}`, ...diffLines(before, after), ...remarks]);
  print(['These requests come from inside the sandbox. Accept only hosts and folders that you know.']);
  if (isDryRun) return;
  if (!hasPersonAtTerminal())
    throw new UserError('nothing was changed: only a person at a terminal, with no sign of an agent, can say yes.');
  if (!isYes(await askForKey('Write this? [y/N]'))) return print(['Nothing was changed.']);
  const isAsShown = (readBytes(file) ?? '') === bytes && (isAbsolute(name) || inWorktree(worktree, name) === file);
  if (!isAsShown)
    throw new UserError(`${abbreviateHome(name)} changed meanwhile, and was left alone. Run rw grant again.`);
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  writeBytes(file, toBytes(after));
  print([`Written. Restart ${agent.title} if it does not pick that up.`]);
}

export async function grant(options: { agent?: string; dryRun?: boolean }): Promise<void> {
  const named = options.agent === undefined ? undefined : requireAgent(options.agent);
  const repository = requireRepository();
  const denials = readDenials(repository);
  const work = (named ? [named] : AGENTS)
    .map((agent) => ({
      agent,
      own: denials.filter((denial) => denial.agent === agent.name || (named && denial.agent === 'unknown')),
    }))
    .filter(({ own }) => own.length > 0);
  if (work.length === 0 && !named && denials.length > 0) {
    throw new UserError(
      'the recorded denials do not say whose sandbox it was. Name the agent with --agent.',
      EXIT.usage,
    );
  }
  if (work.length === 0) print([`No denial${named ? ` by ${named.title}` : ''} has been recorded in this repository.`]);
  for (const { agent, own } of work) await grantFor(agent, own, repository.worktree, options.dryRun ?? false);
}
