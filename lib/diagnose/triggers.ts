import { unique } from '../base/lists.js';
import { FOREIGN_WORDS } from './languages.js';
import { RULES } from './rules/index.js';

/** Not any rule's: the program's own failures, and what a wrapper has said. */
const OWN_TRIGGERS = [
  'Assertion',
  '(received',
  'expect(',
  'ECONNREFUSED',
  'sandbox blocks',
  'sandbox likely',
  'unreachable from here',
  'What works:',
];

export const TRIGGERS = unique([...RULES.flatMap((rule) => rule.triggers), ...OWN_TRIGGERS, ...FOREIGN_WORDS]);
