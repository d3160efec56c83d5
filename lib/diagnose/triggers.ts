import { unique } from '../base/lists.js';
import { FOREIGN_WORDS } from './languages.js';
import { RULES } from './rules/index.js';

/** Trigger words for a program's own failures, such as assertions. No rule has them. */
const OWN_TRIGGERS = ['Assertion', '(received', 'expect('];

export const TRIGGERS = unique([...RULES.flatMap((rule) => rule.triggers), ...OWN_TRIGGERS, ...FOREIGN_WORDS]);
