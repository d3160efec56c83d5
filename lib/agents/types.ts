import type { Cures } from './cures.js';
import type { HookInput } from './events.js';
import type { Sessions } from './history.js';
import type { QuestionSupport } from './question.js';

/** Where an agent is at work. */
export interface Situation {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  /** The top of the repository, or else the current folder. */
  project: string;
  commonDir?: string;
  gitDir?: string;
  /** The current folder, which may lie below the project. */
  folder: string;
  /** Texts that take the place of these files of settings, to see what an edit would do. */
  unsaved?: ReadonlyMap<string, string>;
}

export interface RuleFile {
  path: string;
  header?: string;
}

export interface Agent {
  name: string;
  title: string;
  /** Set in the agent's shells, sandboxed or not. */
  shellVariables: string[];
  /** Set inside its sandbox. */
  sandboxVariables: string[];
  /** For a marker that does not, by its name alone, belong to this agent. */
  hasOwnMarker?(env: NodeJS.ProcessEnv): boolean;
  /** A command that was approved to run outside still has it. */
  keepsMarkerOutside?: boolean;
  /** Its sandbox takes SSH_AUTH_SOCK away. */
  hidesSshAgent?: boolean;
  /** It opens the git directory to a command line that names git. */
  opensGitDirToGit?: boolean;
  cures(situation: Situation): Promise<Cures>;
  /** Missing where rw cannot learn what the person has answered in it. */
  sessions?: Sessions;
  /** Whether this is its sandbox alone, with no model that could ask anyone. */
  isBareSandbox?(env: NodeJS.ProcessEnv): boolean;
  /** The folders that its settings let the sandbox write to, beside the project and the temporary ones. */
  writable(situation: Situation): Promise<Writable>;
  /** The folder of its user's own settings. */
  home(env: NodeJS.ProcessEnv): string;
  /** The variables that move its settings. */
  settingsVariables?: string[];
  /** Its names on the PATH. */
  programs: string[];
  /** Files that show that it is used in a project. */
  signs: string[];
  /** Files that it reads, and that displace none of the team's own. */
  ruleFiles(situation: Situation): Promise<RuleFile[]>;
  /** How to ask for the network, for the rule. */
  asksForNetwork: string;
  /** What else the rule must say, as a sentence. */
  ruleNote?: string;
  /** Its lasting setting that runs one program outside the sandbox. rw never writes it. */
  howToExclude?(program: string): string;
  hooks: AgentHooks;
  /** Missing where the person can say yes only at a terminal. */
  question?: QuestionSupport;
  /** What the user should know once its hooks are installed. */
  notes: string[];
}

/** Something that keeps rw from working. `cure` is an instruction, such as "run rw setup". */
export interface Obstacle {
  problem: string;
  cure: string;
}

/** `hook` answers any event. The other two put the wrappers on the PATH as well. */
export interface HookCommands {
  hook: string;
  sessionStart: string;
  beforeCommand: string;
}

/** One of rw's hooks, as it stands in an agent's settings. */
export interface InstalledHook {
  file: string;
  event: string;
  /** Its group in the event's list, and its place in the group. */
  at: [number, number];
  matcher: unknown;
  handler: Record<string, unknown>;
}

export interface AgentHooks {
  /** In the project. */
  file: string;
  /** That file is for one machine, and never committed. */
  isLocal?: boolean;
  /** In the agent's home. */
  userFile: string;
  /** What a new file holds. */
  empty?: string;
  /** For each event, the item to add to its list. */
  entries(commands: HookCommands): Record<string, object>;
  /** Why it would skip these hooks. */
  obstacle?(situation: Situation, hooks: InstalledHook[], scope: 'user' | 'project'): Promise<Obstacle | undefined>;
  /** The answer that gives a command the wrappers, for an agent that can get them in no other way. */
  addWrappers?(input: HookInput): object | undefined;
}

/** The paths that an agent's settings open to its sandbox. With a `fault`, a file could not be used, and there may be more. */
export interface Writable {
  paths: string[];
  fault: string | undefined;
}
