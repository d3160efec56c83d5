import { dirname } from 'node:path';
import { lineage } from '../base/paths.js';
import { exists } from '../gate/look.js';
import { writablePath } from '../gate/writable.js';
import { putBlock, type BlockStyle } from './blocks.js';
import type { Row } from './ledger-format.js';
import { changeLedger, noteChange, readLedger } from './ledger.js';
import { readBytes, toBytes, writeBytes } from './user-file.js';

export function creationOf(file: string, header: string): { header: string; folders: string[] } | null {
  return exists(file) ? null : { header, folders: lineage(dirname(file)).filter((folder) => !exists(folder)) };
}

interface BlockEdit extends BlockStyle {
  body: readonly string[];
  /** What a new file starts with. */
  header?: string;
  mode?: number;
  /** Note the block even if it was there already, as when it came with the user's dotfiles. */
  isAlwaysNoted?: boolean;
}

/** Puts rw's block into a user's file, and notes how to take it out. Resolves to whether the file changed. */
export async function addBlock(
  owner: string,
  path: string,
  { body, header = '', mode, isAlwaysNoted, ...style }: BlockEdit,
): Promise<boolean> {
  const file = writablePath(path);
  const before = readBytes(file);
  const isNoteOfBlock = ({ change }: Row): boolean => change.type === 'block' && change.file === file;
  const noted = readLedger().changes.find(isNoteOfBlock)?.change;
  const earlier = noted?.type === 'block' ? noted : undefined;
  const lines = body.map(toBytes);
  const { text, lead } = putBlock(before ?? header, lines, style, earlier?.body);
  if (text === before && (earlier || !isAlwaysNoted)) return false;
  const change =
    lead === undefined && earlier
      ? earlier
      : ({ type: 'block', file, lead: lead ?? '', created: creationOf(file, header) } as const);
  await noteChange(owner, { ...change, body: lines });
  if (text === before) return false;
  try {
    writeBytes(file, text, mode);
  } catch (error) {
    // rw goes by its notes to tell whether it is set up.
    if (!earlier) await changeLedger(({ changes }) => ({ changes: changes.filter((row) => !isNoteOfBlock(row)) }));
    throw error;
  }
  return true;
}
