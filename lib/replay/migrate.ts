import { swallow } from '../base/debug.js';
import { attempt } from '../base/errors.js';
import { repositoryAt, type Repository } from '../git/repository.js';
import { moveCopies } from '../operations/fetch/prune.js';
import { moveNews } from '../queue/news.js';
import { keepResults } from '../queue/results.js';
import { rewriteLog, type LogEvent } from '../user/log.js';

function withResultsMoved({ results, ...event }: LogEvent): LogEvent | undefined {
  const commonDir = results && repositoryAt(event.repository)?.commonDir;
  const hash = commonDir && keepResults(commonDir, results);
  return hash ? { ...event, kept: { commonDir, hash } } : undefined;
}

/** Takes the projects' content out of rw's shared folders. What cannot be moved stays, and still opens. */
export async function moveToProjects(known: readonly Repository[]): Promise<void> {
  await moveCopies().catch(swallow);
  for (const repository of known) attempt(() => moveNews(repository));
  attempt(() => rewriteLog(withResultsMoved));
}
