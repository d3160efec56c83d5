import * as v from 'valibot';
import { quoted } from '../../base/text.js';
import { COMMON_FIELDS, matching, passing, Url, type Entry, type Kind } from '../../queue/entry.js';
import { Checkout } from '../checkout-field.js';

const schema = v.strictObject({
  ...COMMON_FIELDS,
  kind: v.literal('publish'),
  name: matching(/^(@[\w~-][\w.~-]*\/)?\w[\w.~-]*$/),
  packageVersion: matching(/^\d[\w.+-]*$/),
  registry: passing((url) => /^https?:\/\//.test(url) && v.is(Url, url)),
  tag: v.nullable(matching(/^\w[\w.+~-]*$/)),
  access: v.nullable(v.picklist(['public', 'restricted'])),
  /** Of the tarball, which is the entry's attachment. */
  integrity: matching(/^sha512-[\w+/]{86}==$/),
  checkout: v.optional(Checkout),
});
export type PublishEntry = Entry & v.InferOutput<typeof schema>;

export const publishKind: Kind<PublishEntry> = {
  name: 'publish',
  schema,
  identity: ({ integrity, registry, tag, access }) => [integrity, registry, tag, access],
  summarize: ({ name, packageVersion, registry }) =>
    `publish ${quoted(`${name}@${packageVersion}`)} -> ${quoted(registry)}`,
};
