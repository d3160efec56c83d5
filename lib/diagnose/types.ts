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

export interface Rule {
  /** Words of five bytes or more, in any case. A line reaches the rules only if it has a trigger of one of them. */
  triggers: string[];
  /** `before` holds the last few lines that had a trigger. */
  match(line: string, before: readonly string[]): Suspicion | undefined;
}

/** A suspicion, after its probe. */
export interface Finding extends Suspicion {
  reach: Reach;
}

export interface Diagnosis {
  sandbox: SandboxName | null;
  findings: Finding[];
}
