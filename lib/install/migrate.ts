// The first releases noted hooks as pieces of inserted text, and grants in a file of their own. Both become records of
// settings here, and the next write of the ledger stores them so.

import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { configDir } from '../base/paths.js';
import { readSmallText } from '../gate/read.js';
import { removeFile } from '../gate/write.js';
import { findOwnHook } from '../settings/hooks.js';
import { isTable, parseSettings } from '../settings/parse.js';
import { seal, unseal } from '../settings/undo.js';
import { readStored, Version } from '../user/stored.js';
import { Creation, Grant, ownerOf, SettingsRecord, type Ledger, type Row } from './ledger-format.js';

export const HookRow = v.object({
  owner: v.string(),
  change: v.object({
    type: v.picklist(['agent-hooks', 'session-hook']),
    file: v.string(),
    created: Creation,
    inserted: v.union([v.string(), v.array(v.string())]),
  }),
});
type HookRow = v.InferOutput<typeof HookRow>;

const GrantedFile = v.object({
  ...SettingsRecord.entries,
  agent: v.string(),
  created: v.nullable(v.array(v.string())),
  items: v.array(v.omit(Grant, ['agent'])),
});
type GrantedFile = v.InferOutput<typeof GrantedFile>;

const grantsFile = (): string => join(configDir(), 'grants.json');

/** It throws for a file that cannot be used. */
export const readGrantsFile = (): GrantedFile[] | undefined =>
  readStored(v.object({ version: Version, files: v.array(GrantedFile) }), grantsFile())?.files;

export function removeGrantsFile(): void {
  if (attempt(readGrantsFile)) removeFile(grantsFile());
}

function withGrantedFile(ledger: Ledger, { agent, items, created, ...record }: GrantedFile): Ledger {
  const { path, worktree } = record;
  if (ledger.settings.some((other) => other.path === path)) return ledger;
  const grants = items.map((item) => ({ ...item, agent }));
  const edits = record.edits.map((edit) => ({ ...edit, owners: edit.owners.map((one) => `grant ${agent} ${one}`) }));
  const fileOwner = `grant ${worktree ? worktree.gitDir + path.slice(worktree.top.length) : path}`;
  return {
    changes: ledger.changes.flatMap((row) =>
      row.owner === fileOwner ? grants.map((grant) => ({ ...row, owner: ownerOf(grant) })) : row,
    ),
    settings: [...ledger.settings, { ...record, edits, created: created && { header: '', folders: created } }],
    grants: [...ledger.grants.filter((one) => !grants.map(ownerOf).includes(ownerOf(one))), ...grants],
  };
}

/** Undefined unless each piece is still there, and what is left is whole. */
function withoutPieces(file: string, text: string, pieces: readonly string[]): string | undefined {
  const rest = pieces.reduceRight((left, piece) => left.replace(piece, ''), text);
  const isWhole = rest.trim() === '' || attempt(() => parseSettings(file, rest));
  return isWhole && rest.length === text.length - pieces.join('').length ? rest : undefined;
}

function withHooks(ledger: Ledger, { owner, change: { file, created, inserted } }: HookRow): Ledger {
  const [text, pieces] = [readSmallText(file) ?? '', [inserted].flat()];
  const granted = ledger.settings.find(({ path }) => path === file);
  const { hooks } = attempt(() => parseSettings(file, text)) ?? {};
  const events = Object.entries(isTable(hooks) ? hooks : {})
    .filter(([, list]) => findOwnHook(list) && pieces.length > 0)
    .map(([event]) => ['hooks', event]);
  const made = [
    ...(pieces.some((piece) => /^,?\s*"hooks":/.test(piece)) ? [['hooks']] : []),
    ...events.filter(([, event]) => pieces.some((piece) => piece.includes(`"${event}":`))),
  ];
  const record: SettingsRecord = {
    ...granted,
    path: file,
    created: granted?.created ?? created,
    edits: [...(granted?.edits ?? []), ...events.map((key) => ({ key, isHook: true, owners: [owner] }))],
    made: [...(granted?.made ?? []), ...made],
    sha256: '',
    splices: [],
  };
  // The hooks may have come before the grant, or after it.
  const withoutGrant = granted && unseal(granted, text);
  const bare = withoutPieces(file, withoutGrant ?? text, pieces);
  const original = granted && withoutGrant === undefined && bare !== undefined ? unseal(granted, bare) : bare;
  const sealed = original === undefined ? record : seal(record, text, original);
  return events.length === 0
    ? ledger
    : { ...ledger, settings: [...ledger.settings.filter((one) => one !== granted), sealed] };
}

const isHookRow = (row: Row | HookRow): row is HookRow => 'inserted' in row.change;

export function migrate({ changes, ...rest }: Omit<Ledger, 'changes'> & { changes: (Row | HookRow)[] }): Ledger {
  const ledger = { ...rest, changes: changes.filter((row): row is Row => !isHookRow(row)) };
  return changes.filter(isHookRow).reduce(withHooks, (attempt(readGrantsFile) ?? []).reduce(withGrantedFile, ledger));
}
