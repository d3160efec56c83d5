// Holds, for the few rows of a question in the agent's window.

import { groupBy } from '../base/lists.js';
import { quoted } from '../base/text.js';
import { doubtOf, type Hold } from './holds.js';
import { wordReason } from './index.js';

/** Holds that need no warning: the entry's own line shows them, or they are harmless. */
const UNSAID: Hold['code'][] = [
  ...(['force', 'deletion', 'tag', 'untrusted', 'always-asked', 'before-trust', 'shown-held'] as const),
  ...(['no-push-remote', 'default-unknown', 'submodule-queued', 'needs-hooks', 'no-transcript', 'no-record'] as const),
  'host-maybe-asked',
];

/** A yes would run the workspace's code or settings outside, go against a deny list, repeat what may have happened, or erase commits unseen. */
const FOR_A_TERMINAL: Hold['code'][] = [
  'hook-pending',
  'hook-changed',
  'settings-changed',
  'alternates',
  'host-denied',
  'unknown-setting',
  'cut-off',
  'remote-moved',
];

export const takesTerminal = (hold: Hold): boolean => FOR_A_TERMINAL.includes(hold.code) || doubtOf(hold) === 'exposed';

function briefly(hold: Hold): string {
  const path = 'path' in hold ? quoted(hold.path.replace(/^.{4,}(.{37})$/s, '…$1')) : '';
  switch (hold.code) {
    case 'secret':
      return `SECRET in ${path}`;
    case 'secret-in-message':
      return 'SECRET in a message';
    case 'key-file':
      return `KEY FILE ${path}`;
    case 'ci-change':
      return `CI FILE ${path}`;
    case 'new-url':
      return 'NEW URL';
    case 'default-branch':
      return 'default branch';
    case 'host-asked':
      return 'host not allowed';
    case 'host-refused':
      return 'you refused this host';
    case 'declined':
      return 'you declined a push before';
    default:
      return wordReason(hold);
  }
}

/** One for each kind, in the order given. */
export function briefHolds(holds: readonly Hold[]): string[] {
  const said = holds.filter(({ code }) => !UNSAID.includes(code));
  return [...groupBy(said, ({ code }) => [code]).values()].map((same) => {
    const [first, ...others] = new Set(same.map(briefly));
    return `${first}${others.length > 0 ? ` and ${others.length} more` : ''}`;
  });
}
