import type { Rule } from '../types.js';

/** The sandbox's own programs, before the command has started. */
export const NOT_STARTED =
  /^\W*(?:bwrap|apply-seccomp|cursorsandbox): |^\W*sandbox-exec: (?!sandbox_apply|execvp)|error running landlock|Sandbox\((?:Landlock|Seccomp)\w*|panicked at \S*linux-sandbox\/|bubblewrap is unavailable|Sandbox (?:(?:is required but )?failed to initialize|dependencies not available)|sandbox (?:required but unavailable|setup failed)|(?:spawn|exec\w*) \S*(?:bwrap|socat|codex-linux-sandbox)\b.*(?:ENOENT|No such file)/;

export const notStarted: Rule = {
  triggers: [
    ...[
      'bwrap',
      'apply-seccomp: ',
      'cursorsandbox: ',
      'sandbox-exec: ',
      'landlock',
      'Sandbox(Seccomp',
      'linux-sandbox',
    ],
    ...[
      'bubblewrap is',
      'sandbox failed to',
      'sandbox dependencies',
      'sandbox required',
      'sandbox is required',
      'sandbox setup',
      'socat ENOENT',
    ],
  ],
  match(line) {
    const wording = /Unknown option|usage|execvp/i.test(line) ? 'ordinary' : 'refusal';
    return NOT_STARTED.test(line) ? { capability: 'ipc', resource: null, detail: 'not-started', wording } : undefined;
  },
};
