// The ledger goes by paths, and people move worktrees and whole repositories.

import { basename, dirname } from 'node:path';
import { attempt } from '../base/errors.js';
import { isWithin } from '../base/paths.js';
import { exists } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import { findRepository, isVouched, repositoryOf, vouchedWorktrees } from '../git/repository.js';
import { unseal } from '../settings/undo.js';
import type { Ledger } from './ledger-format.js';

/** These hold what stands in a user's file, which no move changes. */
const VERBATIM = ['key', 'added', 'was', 'is', 'made', 'splices', 'values', 'body', 'header'];

/** The same record, with every path below `from` now below `to`. An owner has its path between blanks. */
function moved<T>(record: T, from: string, to: string): T {
  const inText = (text: string): string =>
    ` ${text} `
      .replace(` ${from}/`, () => ` ${to}/`)
      .replace(` ${from} `, () => ` ${to} `)
      .slice(1, -1);
  function walk(value: unknown): unknown {
    if (typeof value === 'string') return inText(value);
    if (Array.isArray(value)) return value.map(walk);
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).map(([name, inner]) => [name, VERBATIM.includes(name) ? inner : walk(inner)]);
    return Object.fromEntries(entries);
  }
  return walk(record) as T;
}

/** Each linked worktree that git has moved: where it was, and where it is. */
function movedWorktrees({ settings }: Ledger): [from: string, to: string][] {
  return settings.flatMap(({ worktree }): [string, string][] => {
    if (!worktree || exists(worktree.top)) return [];
    const { gitDir, top } = worktree;
    const now = vouchedWorktrees(repositoryOf(top, gitDir)).find((other) => other.gitDir === gitDir)?.worktree;
    return now === undefined ? [] : [[top, now]];
  });
}

/** Where this repository was when it got its grants, if it is there no longer. */
function formerPlace({ grants, settings }: Ledger, commonDir: string): string | undefined {
  const holdsSameText = (former: string): boolean =>
    settings
      .filter(({ path }) => isWithin(path, former))
      .map((record) => moved(record, former, dirname(commonDir)))
      .filter(({ path }) => !settings.some((other) => other.path === path))
      .some((record) => unseal(record, readSmallText(record.path) ?? '') !== undefined);
  return grants
    .filter(({ repository }) => basename(repository) === '.git' && !exists(repository))
    .map(({ repository }) => dirname(repository))
    .find(holdsSameText);
}

export function followMoves(ledger: Ledger): Ledger {
  const here = ledger.grants.length > 0 ? attempt(findRepository) : undefined;
  const former = here && isVouched(here) ? formerPlace(ledger, here.commonDir) : undefined;
  const current = here && former ? moved(ledger, former, dirname(here.commonDir)) : ledger;
  return [...new Map(movedWorktrees(current))].reduce((all, [from, to]) => moved(all, from, to), current);
}
