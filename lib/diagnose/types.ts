import type { Need, SandboxName } from '../agents/needs.js';
import type { Situation } from '../agents/types.js';
import type { Reach } from '../probe/types.js';

/** What a line of output proposes. */
export interface Suspicion extends Need {
  port?: number;
  /** The key that a signer could not use. */
  keyFile?: string;
  /** The way that needs no permission, where the command decides it and not the resource. */
  cure?: string;
  /** How to move the cache that the tool will write to, once it has the network. */
  cacheCure?: string;
  /** The wording is seldom seen outside a sandbox. */
  isRare?: boolean;
  /** The error came from a proxy, so the proxy is the one to ask. */
  viaProxy?: boolean;
  /** The wording is too common to be listed unless a probe backs it. */
  needsProof?: boolean;
  /** The wording is vague, and counts only if the output shows no failure of the program's own. */
  weak?: boolean;
  /** It is taken for a read by the file's name alone. */
  mayBeWrite?: boolean;
  /** The tool only warned, so this counts only if it reports no error. */
  isWarning?: boolean;
  /** The resource was taken from a line nearby, so this counts only if no line says it outright. */
  isGuess?: boolean;
}

/** The facts about a machine that change what a line means. */
export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  sshAgentSocket: string | null;
}

/** All that a rule may know beside its line. */
export interface Surroundings extends Machine {
  /** The few lines above and below, blank ones left out. */
  before: readonly string[];
  after: readonly string[];
}

export interface Rule {
  /** Plain words, in any letter case. The rule sees a line only if the line has one of them. */
  triggers: string[];
  match(line: string, surroundings: Surroundings): Suspicion | undefined;
}

/** What a command's output gave. */
export interface Scanned {
  suspicions: Suspicion[];
  /** What inner wrappers have already said. */
  advice: string;
  /** The end of the text. Empty where it was not read. */
  tail: string;
  /** A line reads like a sandbox's refusal, and no rule knows it. */
  hasUnknownRefusal: boolean;
  /** An assertion has failed, or a local server is not running. */
  hasOwnFailure: boolean;
}

/** What can confirm or refute a suspicion. */
export interface Evidence {
  /** Null without a sign of one. */
  sandbox: SandboxName | null;
  /** Whose sandbox it is, should a test prove that there is one. */
  suspect: SandboxName;
  situation: Situation;
  test(suspicion: Suspicion): Promise<Finding>;
}

/** A suspicion, after its probe. */
export interface Finding extends Suspicion {
  reach: Reach;
}

export interface Diagnosis extends Omit<Evidence, 'test'> {
  findings: Finding[];
}
