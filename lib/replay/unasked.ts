import { basename } from 'node:path';
import { errorMessage } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import type { Repository } from '../git/repository.js';
import { operationOf } from '../operations/index.js';
import type { Problem } from '../queue/read.js';
import { readSettings } from '../user/settings.js';
import { recordDepartures } from './departures.js';
import { flushRepository } from './flush.js';
import type { Verdict } from './judge.js';
import { listQueue } from './open.js';
import type { Line, Report } from './reports.js';
import { requestLine, serveRequests } from './requests.js';
import { deliveryLines, problemLine, verdictLines } from './wording.js';

const LINES_AT_A_PROMPT = 8;

function capped(lines: readonly Line[], cure: string): Line[] {
  const extra = lines.length - LINES_AT_A_PROMPT;
  return extra > 1 ? [...lines.slice(0, LINES_AT_A_PROMPT), { text: `and ${extra} more: see ${cure}` }] : [...lines];
}

function reportOnDelivery(verdict: Verdict): Line[] {
  const isDeed = verdict.reasons.length === 0 && operationOf(verdict.entry).words.done !== undefined;
  return deliveryLines(verdict).map((text, index) => ({ text, isDeed: isDeed && index === 0 }));
}

/** Whether to retry on a timer, as no file that the prompt watches will change when it can go. */
const mayGoLater = ({ state, waitsElsewhere, holds }: Verdict): boolean =>
  state === 'unreachable' ||
  waitsElsewhere === true ||
  (holds.length > 0 && holds.every(({ code }) => ['unanswered', 'other-folder', 'other-login'].includes(code)));

/** A replay that nobody asked for. It asks nothing, and puts what it has to say into a report. */
export async function replayUnasked(repository: Repository, patienceMs: number): Promise<Report> {
  const label = (line: Line): Line => ({ ...line, place: basename(repository.worktree) });
  const notice = (line: Line): Report['notices'][number] => ({ key: sha256(line.text), line: label(line) });
  const verdicts: Verdict[] = [];
  let problems: Problem[] | 'busy' = [];
  const notices: Report['notices'] = [];
  try {
    if (readSettings().replay !== 'ask') {
      problems = await flushRepository(repository, patienceMs, {
        retriesFailed: false,
        onVerdict: (verdict) => verdicts.push(verdict),
      });
    } else {
      await recordDepartures(repository);
      const listing = await listQueue(repository);
      problems = listing.problems;
      for (const { entry } of listing.requests.filter(({ state }) => state === 'ready'))
        notices.push({
          key: entry.digest,
          line: label({ text: `an agent has asked for ${entry.summary}. Next: rw-flush.` }),
        });
      const asked = (verdict: Verdict): Verdict => ({
        ...verdict,
        reasons: [{ code: 'replay-ask' }],
        next: { code: 'flush' },
      });
      verdicts.push(...listing.verdicts.map((verdict) => (verdict.state === 'ready' ? asked(verdict) : verdict)));
    }
  } catch (error) {
    notices.push(notice({ text: `nothing was replayed: ${errorMessage(error)}` }));
  }
  const left = verdicts.filter(({ state }) => state !== 'done');
  const waiting = left.map((verdict) => ({
    key: `${verdict.entry.digest} ${verdict.state}`,
    file: verdict.entry.file,
    repository: basename(repository.worktree),
    hasFailed: verdict.state === 'failed',
    line: verdictLines(verdict).join(' '),
  }));
  const unusable = (problems === 'busy' ? [] : problems).map((problem) => ({ text: problemLine(problem) }));
  notices.push(...capped(unusable, 'rw status').map(notice));
  const lines = capped(verdicts.filter(({ state }) => state === 'done').flatMap(reportOnDelivery), 'rw log').map(label);
  return {
    lines,
    notices,
    waiting,
    shouldRetry: problems === 'busy' || left.some(mayGoLater),
  };
}

/** The same for the requests for a fetch. A held one is not reported. */
export async function fetchUnasked(repository: Repository): Promise<Report> {
  const served = readSettings().replay === 'ask' ? [] : await serveRequests(repository);
  const verdicts = served === 'busy' ? [] : served;
  const ended = verdicts.filter(({ state }) => state === 'done' || state === 'failed');
  return {
    lines: ended.map((verdict) => ({
      place: basename(repository.worktree),
      text: requestLine(verdict),
      isDeed: verdict.state === 'done',
    })),
    notices: [],
    shouldRetry: served === 'busy' || verdicts.some(({ state }) => state === 'unreachable'),
  };
}
