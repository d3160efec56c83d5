// What a model should know before anything has failed.

import type { Agent } from './types.js';

const WITH_RW = [
  'Try a plain `git push` first: if the sandbox blocks it, rw-flush queues it.',
  'Exit code 75 means queued, and NOT pushed or published: tell the user, and carry on.',
  '`rw run -- SCRIPT` runs past queued pushes. `rw status` lists them.',
  'After a blocked fetch or a rejected push, try `rw fetch`.',
  'Lines starting `rw:` name the denial and its fix. For an unexplained hang or failure: `rw why -- CMD`.',
];
const NO_WORKAROUND = 'A denial is no reason to rewrite correct commands, turn off signing, or skip hooks.';

/** This goes into every session's context, so it is kept short. */
export function sessionRule({ asksForNetwork, ruleNote }: Agent): string[] {
  return [
    ...WITH_RW,
    `Only if the user wants it pushed at once: ${asksForNetwork}.`,
    ...(ruleNote ? [ruleNote] : []),
    NO_WORKAROUND,
  ];
}

/** For a file that a team commits, so it must hold for a teammate without rw. `readers` are all the agents that read it. */
export function teamRule(readers: readonly Agent[]): string[] {
  const bullets = (lines: string[]): string[] => lines.map((line) => `- ${line}`);
  return [
    '## When the sandbox blocks a command',
    '',
    ...bullets([
      NO_WORKAROUND,
      ...readers.map(({ title, asksForNetwork }) => `A push needs only the network. In ${title}: ${asksForNetwork}.`),
      ...readers.flatMap(({ title, ruleNote }) => (ruleNote ? `In ${title}: ${ruleNote}` : [])),
      'Without rw-flush (`rw --version` fails), nothing is queued: tell the user what did not go out. To get it, they run `npm install -g --install-links .` in a clone of rw-flush, and then `rw setup`.',
      'With rw-flush:',
    ]),
    ...bullets(WITH_RW).map((line) => `  ${line}`),
  ];
}
