import { unique } from '../base/lists.js';
import { FOREIGN_WORDS } from './languages.js';
import { RULES } from './rules/index.js';

/** Not any rule's: the program's own failures. */
const OWN_TRIGGERS = ['Assertion', '(received', 'expect('];

export const TRIGGERS = unique([...RULES.flatMap((rule) => rule.triggers), ...OWN_TRIGGERS, ...FOREIGN_WORDS]);
