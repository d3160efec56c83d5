// Gemini CLI reads no start-up file of the shell, so from a desktop start its commands find neither the wrappers nor rw.

import { wrappersDir } from '../../base/paths.js';
import { quoteForShell } from '../../base/text.js';
import type { HookInput } from '../events.js';
import { asText } from '../hook-format.js';

/**
 * The user's rules on what may run unasked see the longer command, and may no longer match. So only what can queue
 * something is changed. The hook after the command explains all the rest.
 */
const NEEDS_RW = /\b(push|publish|release|pr create|npm version|rw)\b/;

export function addWrappers({ tool_input: input }: HookInput): object | undefined {
  const command = asText(input?.command);
  if (!NEEDS_RW.test(command)) return undefined;
  const withPath = `export PATH=${quoteForShell(wrappersDir())}:"$PATH"; ${command}`;
  return { hookSpecificOutput: { hookEventName: 'BeforeTool', tool_input: { ...input, command: withPath } } };
}
