import { errorMessage, EXIT, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { print, printWhole, say } from '../gate/show.js';
import type { Repository } from '../git/repository.js';
import { superprojectOf } from '../git/submodules.js';
import { isHomeReadOnly } from '../probe/files.js';
import { hasQueueFiles } from '../queue/places.js';
import { flushRepository } from '../replay/flush.js';
import type { Verdict } from '../replay/judge.js';
import type { Answer, Reviewer } from '../replay/question.js';
import { promptLine, takeDeliveries } from '../replay/reports.js';
import { requestLine, serveRequests } from '../replay/requests.js';
import { replayUnasked } from '../replay/unasked.js';
import { deliveryLines, problemLine } from '../replay/wording.js';
import { askForKey, isYes } from './shared/keys.js';
import { listingLines, listQueues, waitingElsewhere } from './shared/listing.js';
import { chooseRepositories, selectByIds } from './shared/select.js';
import { hasPersonAtTerminal, makeSpinner, type Spinner } from './shared/terminal.js';

const LOCK_PATIENCE_MS = 60_000;

/** A queue that is busy, and a file that cannot be used, are 'waiting': no yes would move them. */
type Outcome = Verdict['state'] | 'waiting';

interface Target {
  repository: Repository;
  ids?: Set<string>;
}

/** The keys beside y and n, with the word that may be typed in place of each. */
const KEYS: { answer: Answer; key: string; hint?: string }[] = [
  { answer: 'drop', key: 'd', hint: 'd drops it' },
  { answer: 'diff', key: 'v', hint: 'v shows the diff' },
  { answer: 'current', key: 'c', hint: 'c sends it as it is now' },
  { answer: 'always', key: 'a' },
];

function makeReviewer(spinner: Spinner): Reviewer {
  return {
    ...spinner,
    async ask(lines, offers): Promise<Answer> {
      spinner.clear();
      printWhole(lines, 2);
      const keys = KEYS.filter(({ answer }) => offers.includes(answer));
      const hints = keys.flatMap(({ hint }) => hint ?? []).join(', ');
      const typed = await askForKey(`Go ahead? (${hints}) [y/N${offers.includes('always') ? '/a' : ''}]`);
      return keys.find(({ answer, key }) => typed === key || typed === answer)?.answer ?? (isYes(typed) ? 'yes' : 'no');
    },
  };
}

async function preview(targets: readonly Target[]): Promise<void> {
  for (const { repository, ids } of targets) {
    for (const listing of await listQueues([repository], { withRequests: !ids })) {
      print(listingLines({ ...listing, verdicts: listing.verdicts.filter(({ entry }) => ids?.has(entry.id) ?? true) }));
    }
  }
}

/** Resolves to the states of the entries that were tried. */
async function flushOne({ repository, ids }: Target, spinner: Spinner): Promise<Outcome[]> {
  const states: Outcome[] = [];
  spinner.show(`waiting for ${abbreviateHome(repository.worktree)}`);
  const problems = await flushRepository(repository, LOCK_PATIENCE_MS, {
    ids,
    retriesFailed: true,
    reviewer: hasPersonAtTerminal() ? makeReviewer(spinner) : undefined,
    onStart: (entry) => spinner.show(entry.summary),
    onVerdict(verdict) {
      spinner.clear();
      states.push(verdict.state);
      say(...deliveryLines(verdict));
    },
  }).finally(spinner.clear);
  if (problems === 'busy') {
    say('another rw is still replaying this queue. Try again when it has finished.');
    return ['waiting'];
  }
  const served = ids ? [] : await serveRequests(repository, hasPersonAtTerminal() ? spinner : undefined);
  if (served !== 'busy') say(...served.map(requestLine));
  const relevant = problems.filter(({ file }) => !ids || [...ids].some((id) => file.endsWith(`/${id}.json`)));
  say(...relevant.map(problemLine));
  return [...states, ...relevant.map(() => 'waiting' as const)];
}

/** A push of the repository around a submodule may have waited for this flush, and no prompt would notice. */
async function releaseSuperproject(repository: Repository, targets: readonly Target[]): Promise<void> {
  const outer = superprojectOf(repository);
  if (!outer || targets.some((target) => target.repository.commonDir === outer.commonDir)) return;
  if (hasQueueFiles(outer)) say(...(await replayUnasked(outer, 0)).lines.map(promptLine));
  await releaseSuperproject(outer, targets);
}

export async function flush(prefixes: string[], options: { all?: boolean; dryRun?: boolean }): Promise<void> {
  if (prefixes.length > 0 && options.all) throw new UserError('give ids or --all, not both.', EXIT.usage);
  const targets: Target[] =
    prefixes.length > 0 ? selectByIds(prefixes) : chooseRepositories(options.all).map((repository) => ({ repository }));
  // A replay that the last prompt started may have finished since. The next prompt would report it after "nothing is queued".
  const earlier = options.dryRun || isHomeReadOnly() ? [] : takeDeliveries(String(process.ppid));
  say(...earlier.map(promptLine));
  if (targets.length === 0) {
    const elsewhere = await waitingElsewhere([]);
    const nothing = earlier.length > 0 ? 'nothing more' : 'nothing';
    return say(elsewhere ? `${nothing} is queued here. ${elsewhere}` : `${nothing} is queued.`);
  }
  if (options.dryRun || isHomeReadOnly()) {
    await preview(targets);
    say(
      options.dryRun
        ? 'a dry run: what is ready would be replayed, and what is held asked about.'
        : "nothing was replayed: this is a sandbox, where the home folder is read-only. It waits for the user's own shell.",
    );
    process.exitCode = EXIT.queued;
    return;
  }
  const spinner = await makeSpinner();
  const states: Outcome[] = [];
  for (const target of targets) {
    if (targets.length > 1) say(`in ${abbreviateHome(target.repository.worktree)}:`);
    try {
      const own = await flushOne(target, spinner);
      states.push(...own);
      if (own.includes('done')) await releaseSuperproject(target.repository, targets);
    } catch (error) {
      say(`the replay stopped: ${errorMessage(error)}. What had not gone out is still queued.`);
      states.push('failed');
    }
  }
  if (states.includes('held') && !hasPersonAtTerminal())
    say('only a person at a terminal, with no sign of an agent, can say yes to what is held.');
  process.exitCode = states.includes('failed')
    ? EXIT.failed
    : states.every((state) => state === 'done' || state === 'dropped')
      ? EXIT.ok
      : EXIT.queued;
}
