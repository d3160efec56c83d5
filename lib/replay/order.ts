/** The order of queueing, except that an entry moves behind whatever it waits for. A circle is cut where it closes. */
export function replayOrder<T>(entries: readonly T[], waitsFor: (entry: T) => readonly T[]): T[] {
  const ordered: T[] = [];
  const seen = new Set<T>();
  function place(entry: T): void {
    if (seen.has(entry)) return;
    seen.add(entry);
    waitsFor(entry).forEach(place);
    ordered.push(entry);
  }
  entries.forEach(place);
  return ordered;
}
