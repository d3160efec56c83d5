import type { Need, SandboxName } from '../agents/needs.js';
import type { Situation } from '../agents/types.js';
import type { Reach } from '../gate/network/types.js';

/**
 * How a line words its failure. A rule only classifies it, and `confirm.ts` decides how far to believe it.
 *
 * - `refusal`: that something was refused or cut off, as "Could not resolve host" does.
 * - `vague`: that something failed, and not why, as "fetch failed" does. A failure of the program's own outweighs it.
 * - `ordinary`: another cause, as "No such file" does. It counts only where the evidence shows that cause to be untrue.
 */
export type Wording = 'refusal' | 'vague' | 'ordinary';

/** A possible denial, before it has been probed. */
export interface Suspicion extends Need {
  /** The scanner makes a refusal `rare` if it is seldom seen outside a sandbox. Missing where no line proposed it. */
  wording?: Wording | 'rare';
  port?: number;
  /** The key that a signer could not use. */
  keyFile?: string;
  /** The way that needs no permission, where the command decides it and not the resource. */
  cure?: string;
  /** The error came from a proxy, so the proxy is the one to ask. */
  viaProxy?: boolean;
  /** The line does not say whether the file was being read or written. */
  mayBeWrite?: boolean;
  /** The line gives no reason, so `rw why` is worth suggesting where no probe settles it. */
  hidesReason?: boolean;
  /** The words are Node's. */
  isFromNode?: boolean;
  /** The socket was being made, so it need not exist. */
  isListening?: boolean;
}

/** What a rule makes of a line. */
export type RuleMatch = Suspicion & { wording: Wording };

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
  match(line: string, surroundings: Surroundings): RuleMatch | undefined;
}

/** What a command's output gave. */
export interface Scanned {
  suspicions: Suspicion[];
  /** An inner wrapper has spoken. What it named is in `queue/told.ts`. */
  hasAdvice: boolean;
  /** The end of the text. Empty where it was not read. */
  tail: string;
  /** A line reads like a sandbox's refusal, and no rule knows it. */
  hasUnknownRefusal: boolean;
  /** An assertion has failed. */
  hasOwnFailure: boolean;
}

/** A source of probes, which confirm or refute a suspicion. */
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
  /** For a local port: whether its server runs outside the sandbox, or is one that the agent starts. Missing if unknown. */
  server?: 'outside' | 'sandboxed';
  /** For a local port: a server could not listen in this sandbox either. */
  cannotListen?: boolean;
}

export interface Diagnosis extends Omit<Evidence, 'test'> {
  findings: Finding[];
}
