import type { Capability } from '../../agents/needs.js';
import { addressIn, cacheDetail } from '../extract.js';
import type { Rule } from '../types.js';

const OPERATIONS: [RegExp, Capability][] = [
  [/^file-read/, 'read'],
  [/^file-write/, 'write'],
  [/^network-(?:bind|inbound)/, 'listen'],
  [/^network/, 'network'],
  [/^(?:mach|ipc|iokit|process-info|signal)/, 'ipc'],
];

/** A sandbox's own report, in Seatbelt's terms: `deny(1) file-write-create PATH`. Claude Code uses them on Linux too. */
export const violations: Rule = {
  triggers: ['deny(', 'deny network-', 'deny file-'],
  match(line) {
    const [, operation = '', subject] = /\bdeny(?:\(\d+\))? ([a-z*-]+)(?: (.+))?/.exec(line) ?? [];
    const capability = OPERATIONS.find(([pattern]) => pattern.test(operation))?.[1];
    if (!capability) return undefined;
    const said = { resource: subject ?? null, wording: 'refusal' } as const;
    if (operation.startsWith('network') && subject?.startsWith('/')) return { capability: 'unix-socket', ...said };
    if (capability === 'network') return { capability, ...said, ...addressIn(line), viaProxy: true };
    const isGit = capability === 'write' && subject?.includes('/.git/');
    return { capability: isGit ? 'git-write' : capability, ...said, detail: cacheDetail(said.resource) };
  },
};
