// What a hook remembers from one command to the next. The quick look at every command uses it, so it loads little.

import type { CommandEvent, Confinement } from '../agents/events.js';
import { lstat } from '../gate/look.js';
import { Note } from '../user/notes.js';

/** Between the end of a command and the start of its hook. */
const SLACK_MS = 2000;
/** For an agent that does not say how long a command took. */
const USUAL_DURATION_MS = 30_000;

export const startOf = ({ durationMs = USUAL_DURATION_MS }: Pick<CommandEvent, 'durationMs'>): number =>
  performance.timeOrigin - durationMs - SLACK_MS;

/** A file that a command in the background writes to. */
export interface Log {
  file: string;
  /** How much of it has been read. */
  size: number;
  folder: string;
  startedAt: number;
  confinement: Confinement;
}

export const logsOf = (session: string): Note<Log[]> => new Note('logs', session);

/** For each command that a session has left running in its sandbox, the ports that it names. */
export const serversOf = (session: string): Note<number[][]> => new Note('servers', session);

export const hasGrown = ({ file, size }: Log): boolean => (lstat(file)?.size ?? size) !== size;

/** When rw's MCP server last took over the end of one of the session's turns. */
export const takeoverOf = (session: string): Note<number> => new Note('turn taken over', session);
