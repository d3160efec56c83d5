// rw grant --list, and rw grant --undo.

import { findAgent } from '../../agents/index.js';
import type { Agent } from '../../agents/types.js';
import { EXIT, UserError } from '../../base/errors.js';
import { groupBy, unique } from '../../base/lists.js';
import { abbreviateHome, expandHome } from '../../base/paths.js';
import { indent, table } from '../../base/text.js';
import { exists } from '../../gate/look.js';
import { print, printJson } from '../../gate/show.js';
import { findRepository } from '../../git/repository.js';
import { isCaches, renewWrappers } from '../../grant/apply.js';
import { saveChoices } from '../../grant/declined.js';
import { checkoutOf, linesOnUnrecorded, listGranted, recordedGrants, type Granted } from '../../grant/granted.js';
import { OWN_FILES } from '../../grant/needs.js';
import { ownerOf } from '../../install/ledger-format.js';
import { readLedger } from '../../install/ledger.js';
import { planRemoval } from '../../install/settings-file.js';
import { undoChanges } from '../../install/undo.js';
import { diffLines } from '../../settings/diff.js';
import { FORMAT_VERSION } from '../../user/stored.js';
import { showFile, tallRow, whatLines } from './table.js';

/** What `--undo` knows an item by. */
export function namesOf({ id, kind, values }: Granted): string[] {
  if (kind === 'cache') return values.map((name) => `.cache/${name}`);
  if (values.length === 0) return [kind === 'git' ? '.git' : kind];
  return [...(id === OWN_FILES ? ['rw'] : []), ...values.map((value) => value.replace(/^(\w+)=.*/, '$1'))];
}

/** One item may have been granted to several agents. */
export function itemsOf(granted: readonly Granted[]): (Granted & { each: Granted[] })[] {
  return [...groupBy(granted, ({ repository, id }) => [`${repository} ${id}`]).values()].map((each) => ({
    ...(each[0] as Granted),
    values: unique(each.flatMap(({ values }) => values)),
    each,
  }));
}

export function grantedLines(all: readonly Granted[]): string[] {
  return [...groupBy(all, ({ repository }) => [repository])].flatMap(([repository, own]) => {
    const checkout = checkoutOf(repository);
    const rows = itemsOf(own).flatMap((item) => {
      const titles = item.each.map(({ agent }) => findAgent(agent)?.title ?? agent);
      return tallRow(whatLines(item), titles.join(', '), item.why);
    });
    const files = unique(own.flatMap((grant) => grant.files)).map((path) => showFile(path, checkout || undefined));
    return [
      `Granted ${repository ? `in ${abbreviateHome(checkout)}` : 'on this machine'}:`,
      ...indent([...table([['WHAT', 'FOR', 'WHY'], ...rows]), `In ${files.join(', ')}.`]),
    ];
  });
}

export async function list(commonDir: string | undefined, agent: Agent | undefined, isJson: boolean): Promise<void> {
  const granted = listGranted(commonDir, agent?.name);
  if (isJson) {
    const grants = itemsOf(granted).map(({ repository, kind, values, why, grantedAt, each }) => ({
      ...{ repository: checkoutOf(repository), kind, values, why, grantedAt },
      files: each.flatMap((one) => one.files.map((path) => ({ agent: one.agent, path }))),
    }));
    return printJson({ version: FORMAT_VERSION, grants });
  }
  const example = granted[0] && abbreviateHome(namesOf(granted[0])[0] ?? '');
  print([
    ...grantedLines(granted),
    example
      ? `rw grant --undo takes back all of it, and rw grant --undo ${example} one item.`
      : `rw has granted nothing${commonDir ? ' in this repository' : ''}.`,
    ...(await linesOnUnrecorded(findRepository())),
  ]);
}

function pick(granted: readonly Granted[], name: string): Granted[] {
  const wanted = expandHome(name)
    .replace(/(?<=.)\/+$/, '')
    .toLowerCase();
  const found = granted.filter((item) => namesOf(item).some((one) => one.toLowerCase() === wanted));
  if (found.length > 0) return found;
  const known = unique(granted.map((item) => abbreviateHome(namesOf(item)[0] ?? '')));
  const cure = known.length > 0 ? ` Choose from ${known.join(', ')}.` : '';
  throw new UserError(`rw has not granted "${name}" here.${cure}`, EXIT.usage);
}

async function showRemoval(grants: readonly Granted[]): Promise<void> {
  const [owners, files] = [grants.map(ownerOf), grants.flatMap((grant) => grant.files)];
  for (const earlier of readLedger().settings.filter(({ path }) => files.includes(path) && exists(path))) {
    const { path, before = '', after, record } = await planRemoval(earlier, (owner) => owners.includes(owner));
    print([`Would ${after === undefined ? 'remove' : record ? 'change' : 'restore'} ${abbreviateHome(path)}.`]);
    if (after !== undefined) print(diffLines(before, after, earlier.edits));
  }
}

/** A file that cannot be used keeps its record, and the others are still restored. */
export async function takeBack(grants: readonly Granted[]): Promise<void> {
  const [owners, files] = [grants.map(ownerOf), unique(grants.flatMap((grant) => grant.files))];
  const gone = files.filter((path) => !exists(path));
  const restored = await undoChanges((owner) => owners.includes(owner), { keepsCommitted: true });
  const left = readLedger().settings.map(({ path }) => path);
  const caches = unique(grants.filter(({ kind }) => kind === 'cache').flatMap(namesOf));
  const verb = (path: string): string => (!exists(path) ? 'Removed' : left.includes(path) ? 'Changed' : 'Restored');
  print([
    ...files.filter((path) => restored.includes(path)).map((path) => `${verb(path)} ${abbreviateHome(path)}.`),
    ...gone.map((path) => `${abbreviateHome(path)} is gone. If you moved it, take rw's lines out by hand.`),
    ...(caches.length > 0 ? [`You can delete ${caches.join(', ')} in each worktree: git does not show them.`] : []),
  ]);
  if (files.some(isCaches)) renewWrappers();
}

/** An item that is taken back by name is one that the user chooses not to have. */
export async function undo(
  commonDir: string | undefined,
  agent: Agent | undefined,
  names: readonly string[],
  isDryRun: boolean,
): Promise<void> {
  const all = recordedGrants(commonDir, agent?.name);
  const grants = names.length > 0 ? unique(names.flatMap((name) => pick(all, name))) : all;
  if (grants.length === 0) print(['rw has no record of a grant here, so it takes nothing back.']);
  else if (isDryRun) await showRemoval(grants);
  else {
    await takeBack(grants);
    if (names.length > 0 && !agent)
      for (const { repository, id } of grants) await saveChoices(repository, { no: [id] });
    if (!process.exitCode)
      print([`Took back: ${itemsOf(grants).flatMap(whatLines).join(', ')}. Restart an agent that is running.`]);
  }
  print(await linesOnUnrecorded(findRepository()));
}
