import { deferHint } from '../../../diagnose/advice.js';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { findRepository } from '../../../git/repository.js';
import { hasFailed } from '../../../process/launch.js';
import type { Blocked, Call, Ended } from '../../types.js';
import type { PullRequestEntry } from '../entry.js';
import { pinPullRequest } from './pin.js';

export async function after(call: Call, ended: Ended): Promise<Blocked<PullRequestEntry> | undefined> {
  const suspicions = ended.output.suspicions.filter(({ capability }) =>
    ['network', 'credentials', 'ipc'].includes(capability),
  );
  if (!hasFailed(ended) || suspicions.length === 0) return undefined;
  const cause = await realDenials(suspicions, await probesFromHere());
  if (cause.findings.length === 0) return undefined;
  return {
    repository: findRepository(),
    cause,
    otherwise: deferHint(call),
    pin: async (repository) => [await pinPullRequest(call, repository)],
  };
}
