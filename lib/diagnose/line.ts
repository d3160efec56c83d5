// What one line of output proposes, read together with the lines around it.

import { addressIn, isWarning, REFUSED, urlIn } from './extract.js';
import { isLookAlike } from './look-alikes.js';
import { RULES } from './rules/index.js';
import type { RuleMatch, Surroundings, Suspicion } from './types.js';

const RARE = /\bE(?:PERM|ROFS)\b|operation not permitted|read-only ?file ?system/i;
/** Refusals that a sandbox is seldom behind, or that the tool has survived. */
const NOT_THE_SANDBOX =
  /^\s*(?:npm )?warn|\bremote: |\b(?:kill\w*|l?chown|ownership|setuid|sudo|nice|ulimit|mount|exec\w*|spawn\w*)\b|sh: .*permission denied/i;
/** A line with the error and no subject, as in a "Caused by" chain, or at the end of a traceback. */
const BARE_CAUSE =
  /^\W*(?:\d+: )?(?:(?:caused by|cause|error|reason|details?|code|[\w.]+(?:Error|Exception)(?: \(\d+\))?):\W*)*(?:\[Errno \d+\] |E[A-Z]+: )?(?:E[A-Z]+|operation not permitted|permission denied|read-only file system)(?: \((?:os error )?\d+\))?\W*$/i;
const FRAME = /^\s*(?:at |File "|from \S+:\d|\.\.\. \d+ more|\^+$|~+\^)|^\W*caused by:?$/i;

const TRIGGERED = RULES.map((rule) => ({ rule, words: rule.triggers.map((word) => word.toLowerCase()) }));

function byRules(line: string, surroundings: Surroundings): RuleMatch | undefined {
  const text = line.toLowerCase();
  for (const { rule, words } of TRIGGERED) {
    const suspicion = words.some((word) => text.includes(word)) ? rule.match(line, surroundings) : undefined;
    if (suspicion) return suspicion;
  }
  return undefined;
}

/** The nearest first, and those above before those below. */
const neighbours = ({ before, after }: Surroundings): string[] =>
  [...before.toReversed(), ...after].filter(
    (line) => !FRAME.test(line) && !/complete log|https?:\/\/\S*\b(docs?|help|issues)\b/i.test(line),
  );

const isSpecific = (suspicion: RuleMatch | undefined): suspicion is RuleMatch =>
  suspicion !== undefined &&
  (suspicion.resource !== null || suspicion.capability !== 'write' || Boolean(suspicion.detail));

/** For a refusal that names nothing: what a neighbouring line was doing, or else any host that it names. */
function fromNeighbours(line: string, surroundings: Surroundings): RuleMatch | undefined {
  const near = neighbours(surroundings);
  const refusal = REFUSED.exec(line)?.[0] ?? '';
  const joined = near.map((other) =>
    byRules(`${other}: ${BARE_CAUSE.test(line) ? line.replace(/^\W+/, '') : refusal}`, surroundings),
  );
  const address = [line, ...near].map(addressIn).find(({ resource }) => resource !== null);
  const found: RuleMatch | undefined =
    joined.find((one) => isSpecific(one) && one.detail !== 'hidden') ??
    (address && !/read-only/i.test(line) ? { capability: 'network', ...address, wording: 'refusal' } : undefined);
  // Where the wording is common and the link to the neighbour a guess, only a probe can say.
  return found && (BARE_CAUSE.test(line) || RARE.test(line) ? found : { ...found, wording: 'ordinary' });
}

/** Whether a refusal is one that is seldom seen outside a sandbox. */
function isRare({ capability, detail, viaProxy }: RuleMatch, context: string): boolean {
  const isByKind = capability === 'ipc' || detail === 'masked' || detail === 'redirected' || detail === 'temp';
  return isByKind || viaProxy === true || RARE.test(context) || /\bdeny\(\d+\) /.test(context);
}

export interface Reading {
  suspicion: Suspicion & Required<Pick<Suspicion, 'wording'>>;
  /** The tool only warned, so this counts only if it reports no error. */
  isWarning: boolean;
  /** The resource was taken from a line nearby, so this counts only if no line says it outright. */
  isGuess: boolean;
}

/** 'unknown' is a line that reads like a sandbox's refusal, and fits no rule. */
export function readLine(line: string, surroundings: Surroundings): Reading | 'unknown' | undefined {
  if (isLookAlike(line)) return undefined;
  const own = byRules(line, surroundings);
  const isOpen = REFUSED.test(line) && !NOT_THE_SANDBOX.test(line);
  const near = isOpen && !isSpecific(own) ? fromNeighbours(line, surroundings) : undefined;
  const found = near?.wording === 'ordinary' ? (own ?? near) : (near ?? own);
  if (!found) return isOpen && RARE.test(line) ? 'unknown' : undefined;
  const url =
    found.capability === 'network' && found.resource === null && neighbours(surroundings).map(urlIn).find(Boolean);
  // npm gives the code a line of its own.
  const context = /^npm \S+ path /.test(line) ? surroundings.before.slice(-2).join() : line;
  const wording = found.wording === 'refusal' && isRare(found, context) ? 'rare' : found.wording;
  return {
    suspicion: { ...found, ...url, wording },
    isWarning: found.capability === 'write' && isWarning(line, surroundings.after),
    isGuess: found === near && (!BARE_CAUSE.test(line) || line.includes('code:')),
  };
}
