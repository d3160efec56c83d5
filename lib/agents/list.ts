// The one list. A hook mostly needs no more of an agent than its events, and the build leaves the rest out of that file.

import { events as claudeEvents } from './claude/events.js';
import { claude } from './claude/index.js';
import { events as codexEvents } from './codex/events.js';
import { codex } from './codex/index.js';
import { events as copilotEvents } from './copilot/events.js';
import { copilot } from './copilot/index.js';
import { events as cursorEvents } from './cursor/events.js';
import { cursor } from './cursor/index.js';
import type { HookEvents } from './events.js';
import { events as geminiEvents } from './gemini/events.js';
import { gemini } from './gemini/index.js';
import type { Agent } from './types.js';

export const AGENTS: readonly Agent[] = [cursor, codex, claude, gemini, copilot];

export const EVENTS: Partial<Record<string, HookEvents>> = {
  cursor: cursorEvents,
  codex: codexEvents,
  claude: claudeEvents,
  gemini: geminiEvents,
  copilot: copilotEvents,
};
