// An agent that can put rw's question to the person: a Stop hook calls rw's MCP server, which asks through the agent.

import type { Situation } from './types.js';

export const SERVER_NAME = 'rw-flush';
export const TOOL_NAME = 'turn_ended';
export const QUESTION_HOOK_TYPE = 'mcp_tool';

/** Half of this is for the answer, and the rest for sending. */
const HOOK_TIMEOUT_S = 1200;

export const QUESTION_HOOK = {
  type: QUESTION_HOOK_TYPE,
  server: SERVER_NAME,
  tool: TOOL_NAME,
  timeout: HOOK_TIMEOUT_S,
  input: {
    cwd: '${cwd}',
    session_id: '${session_id}',
    stop_hook_active: '${stop_hook_active}',
    transcript_path: '${transcript_path}',
  },
};

/** The end of a turn, as the server hears of it. */
export interface TurnEnd {
  cwd: string;
  session: string;
  transcript: string;
  /** The agent's own process. */
  pid: number;
}

/** With `unknown`, a program may be turning each question down in the person's name. */
export type Presence = 'person' | 'nobody' | 'unknown';

export interface QuestionSupport {
  /** The oldest version that was tried. One that lacks this type of hook rejects the whole file of settings. */
  since: string;
  /** How many lines of a question it shows in a terminal of this height. */
  rowsShown(height: number): number;
  /** The user's file of MCP servers, and their table in it. */
  serverFile(env: NodeJS.ProcessEnv): string;
  serverTable: string;
  /** Where it passes a server only the variables that this key lists. */
  variablesKey?: string;
  /** A daemon may start the server, which then has the variables and the terminal of another window. */
  sharesServer?: boolean;
  presence(turn: TurnEnd, situation: Situation): Promise<Presence>;
  /** The file or option through which something other than the person could answer. */
  findOtherAnswerer?(turn: TurnEnd, situation: Situation): Promise<string | undefined>;
}
