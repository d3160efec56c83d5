// What happened in an agent's session, as far as a person's no is concerned. No sandbox can write these records.

import { attempt } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { MIB, readPlainFile } from '../gate/read.js';

const SIZE_LIMIT = 256 * MIB;

/** Commands that may push: rw's own replay, and scripts with names such as ship or release. */
const MAY_PUSH = /\brw[ -]flush\b|(\b(run|make|just|yarn|pnpm|sh|bash) +|\/)(ship|push|release|deploy)\b(?!\/)/;

/** What is kept of a command's text, which may hold a secret. */
export interface CommandMark {
  /** The same for a script with and without `rw run`. */
  key: string;
  isPush: boolean;
}

/** One command that the agent wanted to run. It is `open` while the person may still be being asked about it. */
export interface ShellCall extends CommandMark {
  at: number;
  state: 'open' | 'declined' | 'settled';
}

export interface SessionHistory {
  calls: ShellCall[];
  /** Each moment at which a turn began or ended. */
  turnBreaks: { at: number; isAborted: boolean }[];
}

/** How an agent's sessions are told apart, and read. */
export interface Sessions {
  /** In a command's sandbox: what the session that runs it is found by. Empty where nothing keeps a record of it. */
  current(env: NodeJS.ProcessEnv, worktree: string): string[];
  /** Empty where no record is found. `home` is the agent's folder, and `time` that of the push. */
  read(id: string, home: string, time: number): SessionHistory[];
  /** It has no transcripts, and rw's hooks keep the record. */
  needsHooks?: boolean;
}

export function markOf(command: string): CommandMark {
  const bare = command.replace(/^export PATH=[^;]*; |\brw run (-- )?|\s*2>&1.*/g, '').trim();
  const pushes = /\bgit\b/.test(bare) && /(?<!\bstash )\bpush\b/.test(bare);
  return { key: sha256(bare.slice(0, 2000)).slice(0, 16), isPush: pushes || MAY_PUSH.test(bare) };
}

/** The lines of a JSON Lines file that have one of these marks. Throws where the file cannot be read whole. */
export function readRows<Row>(file: string, marks: RegExp): Row[] {
  const lines = readPlainFile(file, SIZE_LIMIT).toString().split('\n');
  return lines.flatMap((line) => (marks.test(line) && attempt(() => JSON.parse(line) as Row)) || []);
}
