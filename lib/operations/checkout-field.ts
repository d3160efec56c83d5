// Apart from checkout.ts, which runs git: every watched command loads the entries' schemas.

import * as v from 'valibot';
import { ObjectId, Ref } from '../queue/entry.js';

/** What was checked out when an entry was queued. Entries of the first release do not say. */
export const Checkout = v.strictObject({ branch: v.nullable(Ref), commit: v.nullable(ObjectId) });
export type Checkout = v.InferOutput<typeof Checkout>;
