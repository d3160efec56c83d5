import type { Cache } from '../types.js';
import type { Survey } from './survey.js';

export interface ProjectNeed {
  capability: 'network' | 'write' | 'listen';
  /** A host in lower case, or a folder, which may not exist yet. Null for a local port. */
  resource: string | null;
  tool: string;
  /** What it is to the tool: "npm's registry". The folders of one cache share it. */
  why: string;
  /** The file, variable or default that names it. */
  source: string;
  /** True of a host that only files which a sandbox can write name. */
  isUnfamiliar: boolean;
  /** True of a registry that the user has a token for. */
  hasLogin?: true;
  cache?: Cache;
  /** True of a host whose tool reads no HTTP_PROXY, so that an allowlist behind such a proxy does not help it. */
  ignoresProxy?: true;
  /** With that, the command that changes the user's settings for the tool so that it does. */
  proxyCure?: string;
}

export interface ProjectNeeds {
  needs: ProjectNeed[];
  /** One line for each thing that could not be read or learned. */
  notes: string[];
}

/** Where a tool keeps what it downloads, by the user's own settings. No project has a say in it. */
export interface KnownCache {
  tool: string;
  why: string;
  source: string;
  folders: string[];
  /** The tool's own folder around them. It also holds programs or settings, and so stays shut. */
  root?: string;
  cache: Cache;
}

/** What rw can learn about one tool, or a family that shares its files, without running anything of a project's. */
export interface Reader {
  caches(): Promise<KnownCache[]>;
  read(survey: Survey): Promise<void>;
}
