import { UserError } from '../../../base/errors.js';
import { deferHint } from '../../../diagnose/advice.js';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { findRepository, type Repository } from '../../../git/repository.js';
import type { Draft } from '../../../queue/entry.js';
import { readQueue } from '../../../queue/read.js';
import { isDryRun } from '../../../tools/npm/verbs.js';
import { runJournal } from '../../../user/journal.js';
import { readCheckout } from '../../checkout.js';
import { pushKind } from '../../push/entry.js';
import type { Blocked, Call, Ended } from '../../types.js';
import type { PublishEntry } from '../entry.js';
import { requireUnderstood } from './options.js';
import { packForLater, runPrepublishOnly } from './pack.js';

/** `hasRunScript` says whether npm's own attempt is known to have got past `prepublishOnly`. */
async function pinPublish(call: Call, repository: Repository, hasRunScript: boolean): Promise<Draft<PublishEntry>[]> {
  if (call.tool !== 'npm') throw new UserError(`rw cannot keep ${call.tool}'s own packing`);
  requireUnderstood(call);
  if (!hasRunScript) await runPrepublishOnly(call);
  const checkout = await readCheckout(repository);
  return (await packForLater(call)).map((draft) => ({ ...draft, checkout }));
}

/** Inside `rw run` a queued push looked like a success, so the publish that follows it must not go out first. */
async function whyNotYet(repository: Repository): Promise<string | undefined> {
  const { entries } = await readQueue(repository, [pushKind]);
  const push = entries.find(({ worktree }) => worktree === repository.worktree);
  return push && `push ${push.id} has not gone out, and a publish must not overtake it.`;
}

export async function before(call: Call, given?: string): Promise<Blocked<PublishEntry> | undefined> {
  const repository = (given ?? runJournal()) && !isDryRun(call) ? findRepository() : undefined;
  const cause = repository && (given ?? (await whyNotYet(repository)));
  if (!repository || !cause) return undefined;
  return { repository, cause, otherwise: deferHint(call), pin: () => pinPublish(call, repository, false) };
}

export async function after(call: Call, { cutOff, wasRead }: Ended): Promise<Blocked<PublishEntry> | undefined> {
  if (cutOff.length === 0) return undefined;
  return {
    repository: findRepository(),
    cause: await realDenials([], await probesFromHere(), cutOff),
    otherwise: deferHint(call),
    pin: (repository) => pinPublish(call, repository, wasRead),
  };
}
