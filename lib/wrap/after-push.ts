import { say } from '../base/output.js';
import { causeLine } from '../diagnose/advice.js';
import { makeGit } from '../git/command.js';
import { GitConfig } from '../git/config.js';
import { expandAliases, type Invocation } from '../git/invocation.js';
import { parsePushArgs } from '../git/push-args.js';
import type { Repository } from '../git/repository.js';
import { scanText } from '../diagnose/scanner.js';
import { queueBlockedPush } from './blocked-push.js';
import type { Ending, Launch } from './launch.js';
import { openPush } from './push-context.js';
import { adviseOn, realDenials } from './report.js';
import { retireCovered } from './retire.js';

interface FinishedPush {
  launch: Launch;
  invocation: Invocation;
  repository: Repository;
  ending: Ending;
  hasLanded: boolean;
  /** Empty where git kept its own stderr. */
  output: string;
}

async function reportUnrecorded(output: string): Promise<void> {
  const diagnosis = await realDenials(scanText(output).filter(({ capability }) => capability === 'git-write'));
  if (diagnosis.findings.length === 0) return;
  say('the push landed: the remote has it, and there is no need to push again.');
  say(`only the local record of it (upstream or tracking ref) is missing: ${causeLine(diagnosis)}`);
}

export async function afterPush(finished: FinishedPush): Promise<Ending> {
  const { launch, repository, ending, hasLanded, output } = finished;
  const gitFor = ({ globals }: Invocation): ReturnType<typeof makeGit> => makeGit([launch.program, ...globals]);
  let config = await GitConfig.read(gitFor(finished.invocation));
  const invocation = expandAliases(finished.invocation, (verb) => config.get(`alias.${verb}`));
  const git = gitFor(invocation);
  // An alias may bring options of its own, such as -c.
  if (invocation.globals.length > finished.invocation.globals.length) config = await GitConfig.read(git);
  const args = invocation.verb === 'push' ? parsePushArgs(invocation.args) : undefined;
  if (!args) {
    if (!hasLanded) await adviseOn(scanText(output), { repository });
    return ending;
  }
  const push = await openPush({ git, config, repository, args });
  if (!hasLanded) return queueBlockedPush(push, { launch, ending, output });
  await reportUnrecorded(output);
  if (!args.options.has('dry-run')) await retireCovered(push);
  return ending;
}
