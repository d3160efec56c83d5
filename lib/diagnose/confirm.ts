import { debug } from '../base/debug.js';
import type { Reach } from '../gate/network/types.js';
import { subjectOf } from './extract.js';
import type { Diagnosis, Evidence, Finding, Suspicion } from './types.js';

/** Drops what another finding says better: a repeat, or the same capability without its resource. */
function withoutRepeats(all: readonly Finding[]): Finding[] {
  const isSame = (a: Finding, b: Finding): boolean =>
    a.capability === b.capability && subjectOf(a.resource) === subjectOf(b.resource);
  const isNamedElsewhere = (one: Finding): boolean =>
    one.resource === null &&
    all.some(
      (other) =>
        (other.capability === one.capability && other.resource !== null) ||
        (one.capability === 'write' && !one.detail && other.capability === 'git-write'),
    );
  return all.filter((one, index) => all.findIndex((other) => isSame(one, other)) === index && !isNamedElsewhere(one));
}

export const isReal = ({ reach }: { reach: Reach }): boolean => reach !== 'open';

/** False where the path is not what is denied, so that granting it would change nothing. */
export const isForSettings = ({ detail }: Suspicion): boolean =>
  detail !== 'redirected' && detail !== 'ssh-owner' && detail !== 'socks';

function conclude(findings: readonly Finding[], { sandbox, suspect, situation }: Evidence): Diagnosis {
  const isProven = findings.some(({ reach }) => reach === 'denied');
  return { sandbox: isProven ? suspect : sandbox, suspect, situation, findings: withoutRepeats(findings) };
}

/** Tests each suspicion. One that the evidence refutes stays, as `open`, unless its line was an ordinary one. */
export async function confirm(suspicions: readonly Suspicion[], evidence: Evidence): Promise<Diagnosis> {
  const isWorthTesting = (one: Suspicion): boolean =>
    one.resource !== null ||
    !suspicions.some(
      (other) => other.capability === one.capability && other.resource !== null && other.wording !== 'ordinary',
    );
  const findings = await Promise.all(suspicions.filter(isWorthTesting).map((suspicion) => evidence.test(suspicion)));
  for (const { capability, resource, reach } of findings)
    debug(`suspected ${capability} ${resource ?? '(unnamed)'}: ${reach}`);
  return conclude(
    findings.filter((finding) => isReal(finding) || finding.wording !== 'ordinary'),
    evidence,
  );
}

/** The suspicions that the evidence bears out, together with `known` ones that have been tested already. */
export async function realDenials(
  suspicions: readonly Suspicion[],
  evidence: Evidence,
  known: readonly Finding[] = [],
): Promise<Diagnosis> {
  const isKnown = ({ capability, resource }: Suspicion): boolean =>
    known.some((finding) => finding.capability === capability && (resource === null || finding.resource === resource));
  const { findings } = await confirm(
    suspicions.filter((suspicion) => !isKnown(suspicion)),
    evidence,
  );
  return conclude([...known, ...findings.filter(isReal)], evidence);
}
