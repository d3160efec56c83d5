import { join } from 'node:path';
import { errorMessage } from '../base/errors.js';
import { linesOf } from '../base/text.js';
import { findLink, listFolder, lstat } from '../gate/look.js';
import { complaintOf, type Git } from '../git/command.js';
import { isHomeReadOnly } from '../probe/files.js';
import { usesReftable, type Workspace } from './open.js';
import { writeRefs } from './write-refs.js';

export function firstLink({ repository: { commonDir } }: Workspace, names: readonly string[]): string | undefined {
  return names.map((name) => findLink(commonDir, join(commonDir, name))).find(Boolean);
}

function filesBehind({ config, repository }: Workspace, refs: readonly string[]): string[] {
  if (!usesReftable(config)) return ['packed-refs', ...refs.flatMap((ref) => [ref, `logs/${ref}`])];
  return ['reftable', ...listFolder(join(repository.commonDir, 'reftable')).map((name) => `reftable/${name}`)];
}

/** Each symbolic ref among these, and the ref that it leads to. */
async function symbolicTargets(workspace: Workspace, names: readonly string[]): Promise<Map<string, string>> {
  const { view, refs, repository } = workspace;
  const listing = await view(['for-each-ref', '--format=%(refname) %(symref)', 'refs/remotes']);
  const rows = linesOf(listing.stdout).map((line) => line.split(' ') as [string, string]);
  // git does not list a symbolic ref whose target is missing.
  for (const name of names.filter((one) => !refs.has(one) && lstat(join(repository.commonDir, one))?.isFile()))
    rows.push([name, (await view(['symbolic-ref', '-q', name])).stdout.trim()]);
  return new Map(rows.filter(([, target]) => target));
}

async function updateByGit(
  view: Git,
  moves: ReadonlyMap<string, string | null>,
  message: string,
): Promise<string | undefined> {
  const input = [...moves].map(([ref, oid]) => (oid === null ? `delete ${ref}\n` : `update ${ref} ${oid}\n`)).join('');
  // Detached, so that a kill of rw cannot leave git's lock file behind.
  const { ok, stderr } = await view(['update-ref', '--no-deref', '-m', message, '--stdin'], { input, detached: true });
  return ok ? undefined : complaintOf(stderr);
}

/**
 * Moves remote-tracking branches or adds tags; null deletes. Like git it moves what a symbolic ref
 * leads to, but never a local branch. Resolves to what went wrong, if anything.
 */
export async function updateRefs(
  workspace: Workspace,
  asked: ReadonlyMap<string, string | null>,
  message: string,
): Promise<string | undefined> {
  if (asked.size === 0) return undefined;
  const { view, refs } = workspace;
  const targets = await symbolicTargets(workspace, [...asked.keys()]);
  const astray = [...asked.keys()].find((ref) => targets.get(ref)?.startsWith('refs/remotes/') === false);
  if (astray) return `${astray} leads to ${targets.get(astray)}, which is no remote-tracking branch`;
  const moves = new Map([...asked].map(([ref, oid]) => [targets.get(ref) ?? ref, oid]));
  const link = firstLink(workspace, filesBehind(workspace, [...moves.keys()]));
  if (link) return `${link} is a link`;
  const problem =
    usesReftable(workspace.config) || isHomeReadOnly()
      ? await updateByGit(view, moves, message)
      : await writeRefs(workspace, moves, message).then(() => undefined, errorMessage);
  if (problem) return problem;
  for (const [ref, oid] of [...asked, ...moves]) {
    if (oid === null) refs.delete(ref);
    else refs.set(ref, oid);
  }
  return undefined;
}
