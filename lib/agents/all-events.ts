// How each agent's events are read. A hook mostly needs no more of an agent than this, and nothing else needs it.

import { events as claude } from './claude/events.js';
import { events as codex } from './codex/events.js';
import { events as copilot } from './copilot/events.js';
import { events as cursor } from './cursor/events.js';
import type { HookEvents } from './events.js';
import { events as gemini } from './gemini/events.js';

export const EVENTS = new Map<string, HookEvents>(Object.entries({ cursor, codex, claude, gemini, copilot }));
