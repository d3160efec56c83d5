// The hook format that Claude Code began, and that Codex and Gemini CLI follow.

import type { HookInput } from './events.js';

export const commandEntry = (command: string, matcher?: string): object => ({
  ...(matcher && { matcher }),
  hooks: [{ type: 'command', command }],
});

export const addContext = (additionalContext: string, { hook_event_name: hookEventName }: HookInput): object => ({
  hookSpecificOutput: { hookEventName, additionalContext },
});

export const systemMessage = (text: string): object => ({ systemMessage: text });

export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');

export const asTable = (value: unknown): Record<string, unknown> => (typeof value === 'object' && { ...value }) || {};
