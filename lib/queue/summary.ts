import { commandLine, count, shortList } from '../base/text.js';
import { isTag, shortId, shortRef } from '../git/refs.js';
import { isForced, type Request, type Update } from './entry.js';

export function refLabel(ref: string): string {
  return isTag(ref) ? `tag ${shortRef(ref)}` : shortRef(ref);
}

function summarizeUpdate(update: Update): string {
  const name = refLabel(update.destination);
  if (update.oid === null) return `delete ${name}`;
  return `${name} (${shortId(update.oid)}${isForced(update) ? ', forced' : ''})`;
}

/** One short line, however many refs there are. */
export function summarize(request: Request): string {
  if (request.kind === 'command') return commandLine(request.argv);
  if (request.kind === 'publish') return `publish ${request.name}@${request.packageVersion} -> ${request.registry}`;
  const tags = request.updates.filter((update) => isTag(update.destination) && update.oid !== null);
  const counted = new Set(tags.length > 2 ? tags : []);
  const parts = request.updates.filter((update) => !counted.has(update)).map(summarizeUpdate);
  const tagCount = counted.size > 0 ? `${count(counted.size, 'tag')}${tags.some(isForced) ? ' (forced)' : ''}` : '';
  return `${[shortList(parts, 3), tagCount].filter(Boolean).join(', ')} -> ${request.remote ?? request.url}`;
}
