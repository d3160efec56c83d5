import { EXIT, UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { adviceLines } from '../diagnose/advice.js';
import { realDenials } from '../diagnose/confirm.js';
import { causeLine, describeNeeds, sandboxTitle } from '../diagnose/describe.js';
import { probesFromHere } from '../diagnose/evidence/probes.js';
import { addressOf } from '../diagnose/implied.js';
import type { Suspicion } from '../diagnose/types.js';
import { isExecutable } from '../gate/look.js';
import { proxyFor } from '../gate/network/proxy.js';
import { findTool } from '../gate/programs.js';
import { withScratch } from '../gate/scratch.js';
import { say } from '../gate/show.js';
import { findRepository } from '../git/repository.js';
import { exitAs } from '../process/launch.js';
import { recordDenials } from '../queue/denials.js';
import { observe, type Observed } from '../why/observe.js';
import { suspicionsIn } from '../why/suspicions.js';
import { noteTold, topicOf } from '../wrap/tell.js';
import { requireUtf8 } from './shared/terminal.js';

const LONGEST_SECONDS = 86_400;
const LISTED = 20;
/** As from `timeout` and from a shell. */
const [TIMED_OUT, NOT_FOUND] = [124, 127];

/** A program whose hosts were not seen has failed: then the URL that it was given is the one to try. */
function withArguments(command: string[], { attempts, code, sawEveryProgram }: Observed): Suspicion[] {
  const suspicions = suspicionsIn(attempts);
  const hosts = suspicions.filter(({ capability }) => capability === 'network');
  const isUnseen =
    hosts.length > 0 ? hosts.every(({ resource }) => !resource) : !sawEveryProgram && attempts.length === 0;
  const address = code !== 0 && isUnseen ? addressOf(command.join(' ')) : undefined;
  if (!address?.resource) return suspicions;
  const viaProxy = proxyFor(address.resource, 'https') !== undefined;
  return [...suspicions, { capability: 'network', ...address, viaProxy, wording: 'vague' }];
}

async function report(command: string[], observed: Observed): Promise<string[]> {
  const diagnosis = await realDenials(withArguments(command, observed), await probesFromHere());
  const { sandbox, findings } = diagnosis;
  if (sandbox === null && findings.length === 0)
    return ['there is no sign of a sandbox here. Run rw why where the command fails.'];
  // rw why does not read the output, so an agent's hook may still have something to add.
  noteTold([{ about: 'why', resource: null }, ...findings.map(topicOf)]);
  if (findings.length === 0) {
    const blind = 'only Node and Python programs can be watched here, as strace does not work. In those, ';
    return [`${observed.sawEveryProgram ? '' : blind}rw saw no denial by ${sandboxTitle(sandbox ?? '')}.`];
  }
  recordDenials(findRepository(), diagnosis);
  const cause = causeLine(diagnosis);
  // The cause has room for a few names, and all of them were asked for.
  const each = findings.length > 2 ? unique(findings.map((finding) => `denied: ${describeNeeds([finding])}`)) : [];
  return [
    ...each.slice(0, LISTED),
    ...(each.length > LISTED ? [`and ${each.length - LISTED} more`] : []),
    ...(await adviceLines(diagnosis, cause, { command })),
  ];
}

export async function why(command: string[], options: { timeout: string }): Promise<void> {
  const [program = ''] = command;
  const seconds = Number(options.timeout.replace(/s$/, ''));
  if (!(seconds > 0 && seconds <= LONGEST_SECONDS))
    throw new UserError(
      `--timeout takes seconds, above 0 and up to ${LONGEST_SECONDS}, as in --timeout 30.`,
      EXIT.usage,
    );
  requireUtf8(command, 'Put the command in a script, and run that.');
  if (!(program.includes('/') ? isExecutable(program) : findTool(program))) {
    const cure = /[\s=]/.test(program) ? " For a line of shell, use rw why -- sh -c '…'." : '';
    throw new UserError(`cannot run ${program}: there is no such program.${cure}`, NOT_FOUND);
  }
  const observed = await withScratch((folder) => observe(command, folder, seconds * 1000));
  if (observed.hasTimedOut) say(`stopped it after ${seconds} s. --timeout gives it longer.`);
  say(...(await report(command, observed)));
  if (observed.code !== 0 && command.some((word) => /^(push|publish)$/.test(word)))
    say('nothing was queued, as the wrappers are off under rw why. Run the command by itself for that.');
  exitAs(observed.hasTimedOut ? { code: TIMED_OUT, signal: null } : observed);
}
