import type { Need } from './needs.js';
import type { SettingChange } from './settings-text.js';

/** A way for one command to get more. `text` completes "rerun with …". */
export interface Way {
  text: string;
  liftsEverything?: boolean;
}

/** A lasting change to an agent's settings. */
export interface Grant {
  /** Relative to the project, or absolute. */
  file: string;
  /** Empty where rw cannot write the file itself. */
  changes: SettingChange[];
  /** The same in words, for the advice. */
  steps: string[];
  /** What else it opens. */
  remarks: string[];
  /** The needs that get nothing, and why. */
  refusals: string[];
  /** Folders that are granted for writing. A Linux sandbox passes over one that does not exist. */
  folders: string[];
}

/** What lifts a denial in the configuration at hand, and nothing that it rules out. */
export interface Cures {
  /** The narrowest first. None where the session cannot ask. */
  once(needs: readonly Need[]): Way[];
  forGood(needs: readonly Need[], choices?: { hostsOnly?: boolean }): Grant;
  /** What a release needs here, and is known to be denied before anything has failed. */
  foreseen?: Need[];
  /** Whether a connection to this host would make the agent ask its user. A probe must not. */
  wouldAskAbout?(host: string): boolean;
  /** The hosts that the user has ruled out. */
  denyList?: string[];
}
