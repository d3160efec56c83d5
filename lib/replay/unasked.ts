import { basename } from 'node:path';
import { errorMessage } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { abbreviateHome } from '../base/paths.js';
import { count } from '../base/text.js';
import type { Repository } from '../git/repository.js';
import { OPERATIONS } from '../operations/index.js';
import { readQueue, type Problem } from '../queue/read.js';
import { readSettings } from '../user/settings.js';
import { flushRepository } from './flush.js';
import type { Verdict } from './judge.js';
import type { Report } from './reports.js';
import { problemLine, verdictLines } from './wording.js';

const LINES_AT_A_PROMPT = 6;

function capped(lines: readonly string[], cure: string): string[] {
  const extra = lines.length - LINES_AT_A_PROMPT;
  return extra > 1 ? [...lines.slice(0, LINES_AT_A_PROMPT), `and ${extra} more: see ${cure}`] : [...lines];
}

/** A replay that nobody asked for. It asks nothing, and puts what it has to say into a report. */
export async function replayUnasked(repository: Repository, patienceMs: number): Promise<Report> {
  const label = (line: string): string => `[${basename(repository.worktree)}] ${line}`;
  const notice = (line: string, key = line): Report['notices'][number] => ({ key: sha256(key), line: label(line) });
  const verdicts: Verdict[] = [];
  let problems: Problem[] | 'busy' = [];
  const notices: Report['notices'] = [];
  try {
    if (readSettings().replay === 'auto') {
      problems = await flushRepository(repository, patienceMs, {
        retriesFailed: false,
        onVerdict: (verdict) => verdicts.push(verdict),
      });
    } else {
      const queue = await readQueue(repository, OPERATIONS);
      problems = queue.problems;
      const line = `${count(queue.entries.length, 'operation')} queued in ${abbreviateHome(repository.worktree)}. Next: rw status, then rw-flush.`;
      if (queue.entries.length > 0) notices.push(notice(line, queue.entries.map(({ digest }) => digest).join()));
    }
  } catch (error) {
    notices.push(notice(`nothing was replayed: ${errorMessage(error)}`));
  }
  const left = verdicts.filter(({ state }) => state !== 'done');
  const keyOf = ({ entry, state }: Verdict): string => `${entry.digest} ${state}`;
  notices.push(
    ...capped(left.flatMap(verdictLines), 'rw status').map((line, index) =>
      notice(line, left[index] && keyOf(left[index])),
    ),
    ...capped(problems === 'busy' ? [] : problems.map(problemLine), 'rw status').map((line) => notice(line)),
  );
  const lines = capped(verdicts.filter(({ state }) => state === 'done').flatMap(verdictLines), 'rw log').map(label);
  return { lines, notices, shouldRetry: problems === 'busy' || left.some(({ state }) => state === 'unreachable') };
}
