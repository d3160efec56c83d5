import { groupBy, unique } from '../../../base/lists.js';
import { isBranch, isTag } from '../../../git/refs.js';
import type { PushEntry } from '../entry.js';

type CommitOf = (oid: string) => string | undefined;

const refKeys = ({ url, updates }: PushEntry): string[] => updates.map(({ destination }) => `${url} ${destination}`);

function branchKeys({ updates }: PushEntry): string[] {
  const branches = updates.filter(({ destination, oid }) => isBranch(destination) && oid);
  return branches.flatMap(({ source, destination, oid }) => [source ?? destination, `${oid}`]);
}

/** Tells what each push waits for: an earlier one that shares a ref, and for a tag, the push of its branch. */
export function pushOrder(entries: readonly PushEntry[], commitOf: CommitOf): (entry: PushEntry) => PushEntry[] {
  const byKey = groupBy(entries, (entry) => [...refKeys(entry), ...branchKeys(entry)]);
  const place = new Map(entries.map((entry, index) => [entry, index]));
  return (entry) => {
    const isEarlier = (other: PushEntry): boolean => (place.get(other) ?? 0) < (place.get(entry) ?? 0);
    const tags = entry.updates.filter(({ destination }) => isTag(destination));
    const branches = tags
      .flatMap(({ onBranch, oid }) => (oid ? [`${onBranch}`, `${commitOf(oid)}`] : []))
      .flatMap((key) =>
        (byKey.get(key) ?? []).filter(
          (other, index) => isEarlier(other) || (index === 0 && branchKeys(entry).length === 0),
        ),
      );
    return unique([...refKeys(entry).flatMap((key) => byKey.get(key)?.filter(isEarlier) ?? []), ...branches]);
  };
}
