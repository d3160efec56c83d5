// What one line of output proposes, read together with the lines around it.

import { unique } from '../base/lists.js';
import { addressIn, REFUSED, urlIn } from './extract.js';
import { isLookAlike } from './look-alikes.js';
import { RULES } from './rules/index.js';
import type { Surroundings, Suspicion } from './types.js';

const RARE = /\bE(?:PERM|ROFS)\b|operation not permitted|read-only ?file ?system/i;
/** Refusals that a sandbox is seldom behind, or that the tool has survived. */
const NOT_THE_SANDBOX =
  /^\s*(?:npm )?warn|\bremote: |\b(?:kill\w*|l?chown|ownership|setuid|sudo|nice|ulimit|mount|exec\w*|spawn\w*)\b|sh: .*permission denied/i;
/** A line with the error and no subject, as in a "Caused by" chain, or at the end of a traceback. */
const BARE_CAUSE =
  /^\W*(?:\d+: )?(?:(?:caused by|cause|error|reason|details?|code|[\w.]+(?:Error|Exception)(?: \(\d+\))?):\W*)*(?:\[Errno \d+\] |E[A-Z]+: )?(?:E[A-Z]+|operation not permitted|permission denied|read-only file system)(?: \((?:os error )?\d+\))?\W*$/i;
const FRAME = /^\s*(?:at |File "|from \S+:\d|\.\.\. \d+ more|\^+$|~+\^)|^\W*caused by:?$/i;

export const wordsPattern = (words: readonly string[], flags: string): RegExp =>
  new RegExp(
    unique(words)
      .map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'))
      .join('|'),
    flags,
  );
const TRIGGERED = RULES.map((rule) => ({ rule, trigger: wordsPattern(rule.triggers, 'i') }));

function byRules(line: string, surroundings: Surroundings): Suspicion | undefined {
  for (const { rule, trigger } of TRIGGERED) {
    const suspicion = trigger.test(line) ? rule.match(line, surroundings) : undefined;
    if (suspicion) return suspicion;
  }
  return undefined;
}

/** The nearest first, and those above before those below. */
const neighbours = ({ before, after }: Surroundings): string[] =>
  [...before.toReversed(), ...after].filter(
    (line) => !FRAME.test(line) && !/complete log|https?:\/\/\S*\b(docs?|help|issues)\b/i.test(line),
  );

const isSpecific = (suspicion: Suspicion | undefined): suspicion is Suspicion =>
  suspicion !== undefined &&
  (suspicion.resource !== null || suspicion.capability !== 'write' || Boolean(suspicion.detail));

/** For a refusal that names nothing: what a neighbouring line was doing, or else any host that it names. */
function fromNeighbours(line: string, surroundings: Surroundings): Suspicion | undefined {
  const near = neighbours(surroundings);
  const refusal = REFUSED.exec(line)?.[0] ?? '';
  const joined = near.map((other) =>
    byRules(`${other}: ${BARE_CAUSE.test(line) ? line.replace(/^\W+/, '') : refusal}`, surroundings),
  );
  const address = [line, ...near].map(addressIn).find(({ resource }) => resource !== null);
  const found: Suspicion | undefined =
    joined.find(isSpecific) ??
    (address && !/read-only/i.test(line) ? { capability: 'network', ...address } : undefined);
  // Where the wording is common and the link to the neighbour a guess, only a probe can say.
  const isGuess = !BARE_CAUSE.test(line) || line.includes('code:');
  return found && { ...found, isGuess, needsProof: found.needsProof || !(BARE_CAUSE.test(line) || RARE.test(line)) };
}

/** 'unknown' is a line that reads like a sandbox's refusal, and fits no rule. */
export function readLine(line: string, surroundings: Surroundings): Suspicion | 'unknown' | undefined {
  if (isLookAlike(line)) return undefined;
  let found = byRules(line, surroundings);
  const isOpen = REFUSED.test(line) && !NOT_THE_SANDBOX.test(line);
  if (isOpen && !isSpecific(found)) {
    const near = fromNeighbours(line, surroundings);
    found = near?.needsProof ? (found ?? near) : (near ?? found);
  }
  if (!found) return isOpen && RARE.test(line) ? 'unknown' : undefined;
  const url =
    found.capability === 'network' && found.resource === null && neighbours(surroundings).map(urlIn).find(Boolean);
  return { isRare: RARE.test(line) || (found.viaProxy && !found.needsProof), ...found, ...url };
}
