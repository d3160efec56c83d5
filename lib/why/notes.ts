import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { linesOf } from '../base/text.js';

/** Something that a program tried, as the files in hooks/why/ write it: kind, subject, port, and whether it is known to have failed. */
const Attempt = v.tuple([
  v.picklist(['host', 'proxy', 'inet', 'unix', 'pair', 'listen', 'socket', 'bind', 'read', 'write', 'mkdir']),
  v.string(),
  v.nullable(v.number()),
  v.boolean(),
]);
export type Attempt = v.InferOutput<typeof Attempt>;

export function attemptsInNotes(text: string): Attempt[] {
  return linesOf(text).flatMap((line) => [attempt(() => v.parse(Attempt, JSON.parse(line)))].filter((one) => !!one));
}
