import type { Rule } from '../types.js';

export const childOutput: Rule = {
  triggers: ["'test failed'", 'EPERM'],
  match(line) {
    const suspicion = { capability: 'ipc', resource: null, detail: 'child-output' } as const;
    if (/\bspawn(?:Sync)? (?:.* )?EPERM/.test(line)) return { ...suspicion, wording: 'refusal' };
    // All that `node --test` can say of a file whose output never reached it.
    return line.includes("'test failed'") ? { ...suspicion, wording: 'ordinary' } : undefined;
  },
};
