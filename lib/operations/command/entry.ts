import * as v from 'valibot';
import { clipped, commandLine } from '../../base/text.js';
import { COMMON_FIELDS, Folder, Text, type Entry, type Kind } from '../../queue/entry.js';
import { Checkout } from '../checkout-field.js';

const schema = v.strictObject({
  ...COMMON_FIELDS,
  kind: v.literal('command'),
  argv: v.pipe(
    v.array(Text),
    v.check((argv) => /^[^-]/.test(argv[0] ?? '')),
  ),
  cwd: Folder,
  checkout: v.optional(Checkout),
});
export type CommandEntry = Entry & v.InferOutput<typeof schema>;

export const commandKind: Kind<CommandEntry> = {
  name: 'command',
  schema,
  identity: ({ argv, cwd, checkout }) => [argv, cwd, checkout],
  summarize: ({ argv }) => clipped(commandLine(argv.map((word) => clipped(word, 160))), 300),
};
