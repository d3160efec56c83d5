import { REFUSAL_WORDS } from '../extract.js';
import type { Rule } from '../types.js';

const KILLING = /\b[pk]?kill(?:pg|all|ing)?\b|send(?:ing)? (?:a )?signal|signalling pid|\.(?:terminate|send_signal)\(/i;
const PID = /\bkill: \(?(\d+)\)?|\b(?:kill|pid) (\d+)/i;

/** A sandbox refuses a signal to a process outside it, or does not show that process at all. */
export const signal: Rule = {
  triggers: [...REFUSAL_WORDS, 'no such process'],
  match(line, { before }) {
    const [, first, second] = PID.exec(line) ?? [];
    const found = { capability: 'ipc', resource: first ?? second ?? null, detail: 'signal' } as const;
    if (/no such process/i.test(line)) return found.resource ? { ...found, wording: 'ordinary' } : undefined;
    // Python names the call above the error.
    const isCalled =
      KILLING.test(line) || (/^PermissionError[^/]*$/.test(line) && KILLING.test(before.slice(-2).join()));
    if (!isCalled || !/EPERM|not permitted/i.test(line)) return undefined;
    // Another user's process is refused in the same words.
    return { ...found, wording: found.resource ? 'ordinary' : 'vague' };
  },
};
