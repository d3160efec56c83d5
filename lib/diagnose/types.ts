import type { Capability, SandboxName } from '../agents/types.js';
import type { Reach } from '../probe/types.js';

/** What kind of thing was denied, where that changes the advice. */
export type Detail = 'cache' | 'temp' | 'ssh' | 'ssh-agent' | 'signing' | 'child-output' | 'ignores-proxy';

/** What a line of output proposes. */
export interface Suspicion {
  capability: Capability;
  resource: string | null;
  detail?: Detail;
  port?: number;
  isFolder?: boolean;
  /** The error came from a proxy, so the proxy is the one to ask. */
  viaProxy?: boolean;
  /** The wording is too common to be listed unless a probe backs it. */
  needsProof?: boolean;
  /** The wording is vague, and counts only if the output shows no failure of the program's own. */
  weak?: boolean;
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
}

/** What can confirm or refute a suspicion. */
export interface Evidence {
  /** Null without a sign of one. */
  sandbox: SandboxName | null;
  /** Whose sandbox it is, should a test prove that there is one. */
  suspect: SandboxName;
  test(suspicion: Suspicion): Promise<Finding>;
}

/** A suspicion, after its probe. */
export interface Finding extends Suspicion {
  reach: Reach;
}

export interface Diagnosis extends Omit<Evidence, 'test'> {
  findings: Finding[];
}
