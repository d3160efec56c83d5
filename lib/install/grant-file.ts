import { isAbsolute } from 'node:path';
import type { Grant } from '../agents/cures.js';
import { changeSettings } from '../agents/settings-text.js';
import type { Agent, Situation } from '../agents/types.js';
import { swallow } from '../base/debug.js';
import { UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { inWorktree, readBytes, toBytes } from './user-file.js';

export const settingsPath = (name: string, worktree: string): string =>
  isAbsolute(name) ? name : inWorktree(worktree, name);

/** An agent's settings file as it is, and as a grant would leave it. */
export async function draftSettings(
  { file: name, changes }: Grant,
  worktree: string,
): Promise<{ file: string; bytes: string; before: string; after: string }> {
  const file = settingsPath(name, worktree);
  const bytes = readBytes(file) ?? '';
  const before = Buffer.from(bytes, 'latin1').toString();
  if (toBytes(before) !== bytes) throw new UserError(`${abbreviateHome(name)} is not UTF-8 text. Save it as UTF-8.`);
  return { file, bytes, before, after: await changeSettings(name, before, changes) };
}

/** Whether the agent's settings lack something that rw, or a release, is known to need before anything has failed. */
export async function needsGrant(agent: Agent, situation: Situation): Promise<boolean> {
  const cures = await agent.cures(situation);
  const grant = cures.forGood(cures.foreseen ?? []);
  const draft = grant.changes.length > 0 ? await draftSettings(grant, situation.project).catch(swallow) : undefined;
  return draft !== undefined && draft.before !== draft.after;
}
