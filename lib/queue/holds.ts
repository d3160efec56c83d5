import picomatch from 'picomatch';
import { isWithin, realPath } from '../base/paths.js';
import { isBranch, isTag, shortRef } from '../git/refs.js';
import type { Trust } from '../user/trust.js';
import { isForced, type PushEntry, type Update } from './entry.js';

const DAY_MS = 86_400_000;

/** Why an entry needs a person, each with the subject that its wording names. */
const WORDING = {
  untrusted: () => 'this repository is not trusted',
  'new-url': (url: string) => `${url} was not a push URL at rw init`,
  settings: (names: string) => `transport or credential settings changed since rw init (${names})`,
  'workspace-program': (name: string) => `${name} names a file in the workspace, which a sandbox can edit`,
  'workspace-remote': (url: string) => `${url} lies in the workspace, where a sandbox can edit its hooks`,
  'object-link': (path: string) => `${path} is a link, and could bring in another repository's commits`,
  only: (ref: string) => `${ref} is outside the refs given to rw init --only`,
  forced: (ref: string) => `it force-pushes ${ref}`,
  deletion: (ref: string) => `it deletes ${ref} from the remote`,
  'unusual-ref': (ref: string) => `${ref} is neither a branch nor a tag`,
  hook: () => 'its pre-push hook has yet to run',
  old: () => 'it is over a day old',
  moved: (ref: string) => `${ref} was amended, reset or moved since it was queued`,
  deleted: (ref: string) => `${ref} was deleted since it was queued`,
  missing: (oid: string) => `object ${oid} is no longer in the repository`,
  vanished: (ref: string) => `${ref} is gone from the remote, and this would bring it back`,
  marked: (reason: string) => reason,
  publish: () => 'a publish always needs a yes',
  command: () => 'a deferred command always needs a yes',
  'cut-off': () => 'it was cut off midway, and may already have taken effect',
};

export interface Hold {
  kind: keyof typeof WORDING;
  subject?: string;
}

export function explainHold({ kind, subject = '' }: Hold): string {
  return WORDING[kind](subject);
}

/** What the user has allowed in a repository, and how the repository has departed from it. */
export interface Standing {
  trust: Trust | undefined;
  folders: string[];
  /** These apply to every push. */
  holds: Hold[];
}

/** While any of these stands, rw does not so much as contact the URL. */
export function destinationHolds(url: string, { trust, folders, holds }: Standing): Hold[] {
  const found = [...holds];
  const actual = url.startsWith('/') ? realPath(url) : url;
  if (trust && !trust.urls.includes(actual)) found.push({ kind: 'new-url', subject: actual });
  if (folders.some((folder) => isWithin(actual, folder))) found.push({ kind: 'workspace-remote', subject: url });
  return found;
}

function updateHold(update: Update, isAllowed: (ref: string) => boolean): Hold | undefined {
  const { source, destination } = update;
  const subject = shortRef(destination);
  if (update.oid === null) return { kind: 'deletion', subject };
  if (isForced(update)) return { kind: 'forced', subject };
  if (!isBranch(destination) && !isTag(destination)) return { kind: 'unusual-ref', subject };
  if (source !== null && shortRef(source) === source) return { kind: 'unusual-ref', subject: source };
  return isAllowed(destination) ? undefined : { kind: 'only', subject };
}

/** A glob may name the ref in full, or by its short name. */
function onlyTest(globs: readonly string[]): (ref: string) => boolean {
  if (globs.length === 0) return () => true;
  const matches = picomatch([...globs], { bash: true, nonegate: true, noextglob: true });
  return (ref) => matches(ref) || (!shortRef(ref).startsWith('refs/') && matches(shortRef(ref)));
}

/** Holds that follow from what the entry asks for. `updates` are those that the remote still lacks. */
export function requestHolds(entry: PushEntry, updates: readonly Update[], { trust }: Standing): Hold[] {
  const isAllowed = onlyTest(trust?.only ?? []);
  const holds = updates.flatMap((update) => updateHold(update, isAllowed) ?? []);
  if (entry.hookPending) holds.push({ kind: 'hook' });
  // A date in the future would keep an entry young for ever.
  if (Math.abs(Date.now() - Date.parse(entry.askedAt)) > DAY_MS) holds.push({ kind: 'old' });
  return holds;
}
