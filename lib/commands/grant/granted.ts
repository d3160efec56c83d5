// rw grant --list, and rw grant --undo.

import { basename, dirname } from 'node:path';
import { findAgent } from '../../agents/index.js';
import { errorMessage, EXIT, UserError } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { abbreviateHome, expandHome } from '../../base/paths.js';
import { indent, table } from '../../base/text.js';
import { print, printJson, say } from '../../gate/show.js';
import { saveChoices } from '../../grant/declined.js';
import { diffLines } from '../../grant/diff.js';
import { ownerOf } from '../../grant/store.js';
import { carryOut, forgetGone, planRemoval, type Granted } from '../../grant/undo.js';
import { FORMAT_VERSION } from '../../user/stored.js';
import { showFile, tallRow, whatLines } from './table.js';

const checkoutOf = (commonDir: string): string => (basename(commonDir) === '.git' ? dirname(commonDir) : commonDir);
const agentsOf = ({ files }: Granted): string[] => unique(files.map(({ agent }) => agent));

/** What `--undo` knows an item by. */
const namesOf = ({ kind, values }: Granted): string[] =>
  values.length > 0 ? values.map((value) => value.replace(/^(\w+)=.*/, '$1')) : [kind === 'git' ? '.git' : kind];

export function grantedLines(all: readonly Granted[]): string[] {
  return unique(all.map(({ repository }) => repository)).flatMap((repository) => {
    const own = all.filter((item) => item.repository === repository);
    const checkout = checkoutOf(repository);
    const rows = own.flatMap((item) => {
      const titles = agentsOf(item).map((name) => findAgent(name)?.title ?? name);
      return tallRow(whatLines(item), titles.join(', '), item.why);
    });
    const files = unique(own.flatMap((item) => item.files));
    return [
      `Granted ${repository ? `in ${abbreviateHome(checkout)}` : 'on this machine'}:`,
      ...indent(table([['WHAT', 'FOR', 'WHY'], ...rows])),
      ...indent([`In ${unique(files.map(({ path }) => showFile(path, checkout || undefined))).join(', ')}.`]),
    ];
  });
}

export function list(granted: readonly Granted[], commonDir: string | undefined, isJson: boolean): void {
  if (!isJson) {
    if (granted.length === 0) return print([`rw has granted nothing${commonDir ? ' in this repository' : ''}.`]);
    const example = abbreviateHome(namesOf(granted[0] as Granted)[0] ?? '');
    return print([
      ...grantedLines(granted),
      `rw grant --undo takes back all of it, and rw grant --undo ${example} one item.`,
    ]);
  }
  printJson({
    version: FORMAT_VERSION,
    grants: granted.map(({ repository, kind, values, why, grantedAt, files }) => ({
      repository: checkoutOf(repository),
      ...{ kind, values, why, grantedAt },
      files: files.map(({ agent, path }) => ({ agent, path })),
    })),
  });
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

/** A file that cannot be used keeps its record, and the others are still restored. */
export async function takeBack(items: readonly Granted[], isDryRun = false): Promise<void> {
  const gone = items.map(ownerOf);
  for (const record of unique(items.flatMap(({ files }) => files))) {
    const name = abbreviateHome(record.path);
    try {
      const removal = await planRemoval(record, gone);
      const [plan, result] =
        removal.after === undefined
          ? ['remove', 'Removed']
          : removal.rest
            ? ['change', 'Changed']
            : ['restore', 'Restored'];
      if (!isDryRun) await carryOut(removal);
      print([`${isDryRun ? `Would ${plan}` : result} ${name}.`]);
      if (isDryRun && removal.after !== undefined) print(diffLines(removal.before ?? '', removal.after, record.edits));
    } catch (error) {
      say(`could not restore ${name}: ${errorMessage(error)}`);
      process.exitCode = EXIT.failed;
    }
  }
  const forgotten = isDryRun ? [] : await forgetGone(items.map(({ repository }) => repository));
  print(forgotten.map((path) => `${abbreviateHome(path)} is gone. If you moved it, take rw's lines out by hand.`));
}

/** An item that is taken back by name is one that the user chooses not to have. */
export async function undo(
  granted: readonly Granted[],
  names: readonly string[],
  { isDryRun, isForEveryAgent }: { isDryRun: boolean; isForEveryAgent: boolean },
): Promise<void> {
  const items = names.length > 0 ? unique(names.flatMap((name) => pick(granted, name))) : granted;
  if (items.length === 0) return print(['rw has granted nothing here, so there is nothing to take back.']);
  await takeBack(items, isDryRun);
  if (isDryRun) return;
  if (names.length > 0 && isForEveryAgent)
    for (const { repository, id } of items) await saveChoices(repository, { no: [id] });
  if (!process.exitCode)
    print([`Took back: ${items.flatMap(whatLines).join(', ')}. Restart an agent that is running.`]);
}
