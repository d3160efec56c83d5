import { deferHint } from '../../../diagnose/advice.js';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { exec } from '../../../gate/unguarded.js';
import { findRepository } from '../../../git/repository.js';
import { hasFailed } from '../../../process/launch.js';
import type { Blocked, Call, Ended } from '../../types.js';
import type { PullRequestEntry } from '../entry.js';
import { pinPullRequest } from './pin.js';

/** gh looks for its token before it looks for its host, and a user who has none would fail outside too. */
const isLoggedIn = async ({ program, env }: Call): Promise<boolean> =>
  (await exec([program, 'auth', 'token'], { env })).ok;

export async function after(call: Call, ended: Ended): Promise<Blocked<PullRequestEntry> | undefined> {
  const suspicions = ended.output.suspicions.filter(({ capability }) =>
    ['network', 'credentials', 'ipc'].includes(capability),
  );
  const probed = !ended.wasRead && ended.cutOff.length > 0 && (await isLoggedIn(call)) ? ended.cutOff : [];
  if (!hasFailed(ended) || suspicions.length + probed.length === 0) return undefined;
  const cause = await realDenials(suspicions, await probesFromHere(), probed);
  if (cause.findings.length === 0) return undefined;
  return {
    repository: findRepository(),
    cause,
    otherwise: deferHint(call),
    pin: async (repository) => [await pinPullRequest(call, repository)],
  };
}
