// Under `claude -p` nobody is asked about a host, though its report says "user denied". Only its arguments tell that from
// a program that passes the questions on to a person, and a sandbox cannot see them. So the hook leaves a note.

import { Note } from '../../user/notes.js';
import type { HookInput } from '../events.js';
import { asText } from '../hook-format.js';
import { launchArguments } from '../launch.js';

/** Claude Code asks a program that streams its input about hosts, even without `--permission-prompt-tool`. */
export const passesQuestionsOn = (words: readonly string[]): boolean =>
  words.some((word) => /^--(permission-prompt-tool|sdk-url|input-format)/.test(word));

const noteOn = (session: string): Note<boolean> => new Note('claude is attended', session);

export async function noteAttendance({ hook_event_name: event, session_id: session }: HookInput): Promise<void> {
  if (event !== 'SessionStart') return;
  const words = process.env.CLAUDE_CODE_SESSION_ATTENDED === '0' ? await launchArguments(/^claude/) : undefined;
  const hasNobody = words !== undefined && !passesQuestionsOn(words);
  noteOn(asText(session)).write(!hasNobody);
}

/** Undefined where no hook has said. */
export function isAttended(env: NodeJS.ProcessEnv, session = env.CLAUDE_CODE_SESSION_ID): boolean | undefined {
  return env.CLAUDE_CODE_SESSION_ATTENDED === '0' ? noteOn(session ?? '').read() : true;
}
