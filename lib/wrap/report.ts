import { say } from '../base/output.js';
import { commandLine } from '../base/text.js';
import { causeLine, fixLines, isAlreadySaid } from '../diagnose/advice.js';
import { conclude, confirm, isReal, withoutRepeats } from '../diagnose/confirm.js';
import type { Diagnosis, Finding, Suspicion } from '../diagnose/types.js';
import type { Repository } from '../git/repository.js';
import { recordDenial } from '../queue/denials.js';
import type { Call } from './launch.js';

/** The suspicions that a probe bears out, together with `known` ones that have been probed already. */
export async function realDenials(
  suspicions: readonly Suspicion[],
  known: readonly Finding[] = [],
): Promise<Diagnosis> {
  const isKnown = ({ capability, resource }: Suspicion): boolean =>
    known.some((finding) => finding.capability === capability && (resource === null || finding.resource === resource));
  const open = suspicions.filter((suspicion) => !isKnown(suspicion));
  const probed = open.length > 0 ? (await confirm(open)).findings.filter(isReal) : [];
  const findings = withoutRepeats([...known, ...probed]);
  return findings.length > 0 ? conclude(findings) : { sandbox: null, findings };
}

export function record({ sandbox, findings }: Diagnosis, repository: Repository | undefined): void {
  if (!repository || sandbox === null) return;
  for (const { capability, resource, isFolder = false } of findings) {
    recordDenial(repository, { agent: sandbox, capability, resource, isFolder });
  }
}

export function deferHint({ tool, launch }: Call): string {
  const command = commandLine([tool, ...launch.args]);
  const isShowable = command.length <= 100 && !/token|password|secret|auth|otp/i.test(command);
  return `to leave it for the user instead: rw defer -- ${isShowable ? command : `${tool} …`}`;
}

interface Context {
  repository: Repository | undefined;
  known?: readonly Finding[];
  /** The advice that inner wrappers have given. */
  alreadySaid?: string;
  /** One more line, for a failure that the network caused. */
  afterword?: string;
}

/** Ends a failed command's output with what was denied and the fix, or with nothing. */
export async function adviseOn(suspicions: readonly Suspicion[], context: Context): Promise<void> {
  const { repository, known, alreadySaid = '', afterword } = context;
  const isNew = (suspicion: Suspicion): boolean => !isAlreadySaid(suspicion, alreadySaid);
  const diagnosis = await realDenials(suspicions.filter(isNew), known?.filter(isNew));
  const { sandbox, findings } = diagnosis;
  if (findings.length === 0) return;
  record(diagnosis, repository);
  // Swallowed output may be hiding a real failure.
  const verdict =
    sandbox === null || findings.some(({ detail }) => detail === 'child-output')
      ? ''
      : ' That is no fault of the command or the code.';
  const wantsAfterword =
    afterword && findings.some(({ capability }) => capability === 'network' || capability === 'credentials');
  say(causeLine(diagnosis) + verdict, ...fixLines(diagnosis), ...(wantsAfterword ? [afterword] : []));
}
