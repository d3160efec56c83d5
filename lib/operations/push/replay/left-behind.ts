import { unique } from '../../../base/lists.js';
import { commandLine, linesOf, shortList } from '../../../base/text.js';
import { inspectObjects } from '../../../git/history.js';
import { isBranch, isTag, shortRef } from '../../../git/refs.js';
import type { Workspace } from '../../../workspace/open.js';
import type { PushEntry } from '../entry.js';
import { refPushesOf } from '../plan/replace.js';

/**
 * `git push && git push --tags` stops at its first half, so a tag may never have been queued. Names those on the
 * commits that have just gone out. `before` is what the remote held until then.
 */
export async function tagsLeftBehind(
  { view, refs }: Workspace,
  entry: PushEntry,
  queued: readonly PushEntry[],
  before: ReadonlyMap<string, string>,
): Promise<string[]> {
  const unsent = new Set([...refs.keys()].filter((name) => isTag(name) && !before.has(name)));
  const tips = entry.updates.flatMap(({ destination, oid }) => (isBranch(destination) && oid) || []);
  if (unsent.size === 0 || tips.length === 0) return [];
  for (const { update } of refPushesOf(queued)) unsent.delete(update.source ?? '');
  const input = `${[...tips, ...unique(before.values()).map((oid) => `^${oid}`)].join('\n')}\n`;
  const sent = new Set(linesOf((await view(['rev-list', '--ignore-missing', '--stdin'], { input })).stdout));
  const objects = await inspectObjects(
    view,
    [...unsent].map((name) => refs.get(name) ?? ''),
  );
  const names = [...unsent].filter((name) => sent.has(objects.get(refs.get(name) ?? '')?.commit ?? '')).map(shortRef);
  if (names.length === 0) return [];
  const send = commandLine([
    'git',
    'push',
    entry.remote ?? entry.url,
    ...(names.length > 3 ? ['--tags'] : names.flatMap((name) => ['tag', name])),
  ]);
  return [`left behind, as it was never queued: tag ${shortList(names, 3)}. To send it: ${send}`];
}
