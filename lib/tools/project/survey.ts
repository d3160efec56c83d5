import { basename, dirname, isAbsolute, join } from 'node:path';
import { attempt, errorMessage } from '../../base/errors.js';
import { groupBy, unique } from '../../base/lists.js';
import { expandHome, isWithin } from '../../base/paths.js';
import { lstat, realPath } from '../../gate/look.js';
import { MIB } from '../../gate/read.js';
import type { Format } from './formats.js';
import { readData, sayingAlso, stringsAt, type Document, type ToolSetting } from './settings.js';
import type { KnownCache, ProjectNeed, ProjectNeeds } from './types.js';

export const LOCKFILE_LIMIT = 64 * MIB;
const LIMIT_IN_ALL = 256 * MIB;
const UNFAMILIAR_HOSTS_LIMIT = 20;
const NOTES_LIMIT = 20;

const AFTER_A_DENIAL = 'its hosts are proposed after a denial.';

const HOST = /^(?=.{1,253}$)[a-z0-9_][a-z0-9_-]*(\.[a-z0-9_][a-z0-9_-]*)*$/;
const OVER_SSH = /^((git\+)?ssh:|git@)/i;
const WITH_A_HOST = /^(?:[a-z]+\+)?(?:https?|ssh|git):\/\/[^/?#\s]*/i;

/** Of a URL as package managers write them, with or without a prefix such as `git+`. */
export function hostOf(url: string): string | undefined {
  const start = WITH_A_HOST.exec(url)?.[0] ?? /^git@[^:/\s]+(?=:)/.exec(url)?.[0].replace(/^/, 'ssh://');
  // git's scp-like form has a path where the port would be.
  const host = start && attempt(() => new URL(start.replace(/^[^:]+/, 'https').replace(/:[^:@/]*$/, '')).hostname);
  return host && HOST.test(host) ? host : undefined;
}

/** One URL for each server. A lockfile names the same few, once for each package. */
export function urlsAt(document: Document, ...keys: string[]): ToolSetting[] {
  const starts = stringsAt(document.data, ...keys).flatMap(
    (url) => WITH_A_HOST.exec(url) ?? /^git@[^:]+:/.exec(url) ?? [],
  );
  return unique(starts).map((url) => sayingAlso(document, url));
}

/** One reading of a project. Each tool's reader takes the files from here, and reports here what they need. */
export class Survey {
  readonly #byName: Map<string, string[]>;
  readonly #documents = new Map<string, Promise<Document>>();
  readonly #needs = new Map<string, ProjectNeed>();
  readonly #proxyCures = new Map<string, string>();
  readonly #toolsOf = new Map<string, Set<string>>();
  readonly #familiar = new Set<string>();
  readonly #logins = new Set<string>();
  readonly #notes = new Set<string>();
  #bytesRead = 0;

  /** `paths` are relative to the worktree, as is every path that a reader gives or gets. */
  constructor(
    readonly worktree: string,
    readonly paths: readonly string[],
  ) {
    this.#byName = groupBy(paths, (path) => [basename(path)]);
  }

  named(...names: string[]): string[] {
    return names.flatMap((name) => this.#byName.get(name) ?? []);
  }

  foldersWith(...names: string[]): string[] {
    return unique(this.named(...names).map((path) => dirname(path)));
  }

  /** True also of a file that git ignores, as it often does a lockfile or an .npmrc. */
  has(path: string): boolean {
    return lstat(join(this.worktree, path)) !== undefined;
  }

  /** A file that is missing has no data. Nor has one that cannot be used, and that one gets a note. */
  read(path: string, format: Format, limit = MIB): Promise<Document> {
    const document = this.#documents.get(path) ?? this.#load(path, format, limit);
    // Manifests are asked for again, and a lockfile is too large to keep.
    if (limit <= MIB) this.#documents.set(path, document);
    return document;
  }

  async #load(path: string, format: Format, limit: number): Promise<Document> {
    const file = join(this.worktree, path);
    const document = { source: path, isUsers: false, data: undefined };
    const size = lstat(file)?.size ?? 0;
    const cost = size > limit ? 0 : size;
    try {
      if (this.#bytesRead + cost > LIMIT_IN_ALL)
        throw new Error(`rw reads at most ${LIMIT_IN_ALL / MIB} MiB of a project`);
      this.#bytesRead += cost;
      return { ...document, data: await readData(file, format, limit) };
    } catch (error) {
      this.note(`${path} was left out: ${errorMessage(error)}. Mend it and run rw grant again, or ${AFTER_A_DENIAL}`);
      return document;
    }
  }

  note(line: string): void {
    this.#notes.add(line);
  }

  /** For a tool that rw has no reader for, where `path` shows that the project uses it. */
  cannotRead(tool: string, path: string | undefined): void {
    if (path !== undefined) this.note(`rw does not read ${tool}'s files, so ${AFTER_A_DENIAL}`);
  }

  /** These hosts may or may not be needed. Where the user or the tool names one, a project that does too adds nothing. */
  recognise(...urls: (ToolSetting | undefined)[]): void {
    for (const url of urls) if (url?.isUsers) this.#familiar.add(hostOf(url.value) ?? '');
  }

  /** The user has a token for these, which a sandbox can read. */
  noteLogins(urls: readonly string[]): void {
    for (const url of urls) this.#logins.add(hostOf(url) ?? '');
  }

  isFamiliar(url: ToolSetting): boolean {
    return this.#familiar.has(hostOf(url.value) ?? '?');
  }

  /** Passes over what is no URL, such as a folder or a version. */
  needHosts(tool: string, why: string, urls: readonly (ToolSetting | undefined)[]): void {
    for (const url of urls) {
      if (!url) continue;
      this.recognise(url);
      const host = hostOf(url.value);
      const [variable] = /(?<=^(?:[a-z+]+:\/\/[^/]{0,200})?)\$\{?\w{1,60}\}?/i.exec(url.value.slice(0, 300)) ?? [];
      if (host) this.#addHost(host, tool, OVER_SSH.test(url.value) ? `${why}, by git over ssh` : why, url.source);
      // Filling in a variable for a project's file could put a secret into a host's name.
      else if (variable)
        this.note(
          `${url.source} takes ${why} from ${variable}, which rw does not fill in. That host is proposed after a denial.`,
        );
    }
  }

  /** For the one host without which the tool can do nothing. */
  needRegistry(tool: string, why: string, url: ToolSetting | undefined): void {
    if (url) this.needHosts(tool, why, [url]);
    else this.note(`${why} is not proposed: no ${tool} outside the project could be asked for its default.`);
  }

  /** `moved` is where a project's file puts the cache. It can make the grant needless, and never changes it. */
  needCaches(caches: readonly KnownCache[], moved?: ToolSetting): void {
    const isOutside = (path: string): boolean =>
      isAbsolute(path) ? !isWithin(realPath(path), realPath(this.worktree)) : path.startsWith('..');
    if (moved && isOutside(expandHome(moved.value)))
      this.note(
        `${moved.source} puts a cache in ${moved.value.slice(0, 200)}. rw proposes no folder that a project's file names. Move that setting to your own, or the cache into the project.`,
      );
    for (const { folders, tool, why, source, cache } of moved ? [] : caches) {
      for (const resource of folders.filter(isOutside))
        this.#add({ capability: 'write', resource, tool, why, source, cache });
    }
  }

  /** Says of the hosts that this tool needs that it will not go to them through a sandbox's proxy. */
  ignoresProxy(tool: string, proxyCure: string): void {
    this.#proxyCures.set(tool, proxyCure);
  }

  needPort(tool: string, why: string, source: string): void {
    this.#add({ capability: 'listen', resource: null, tool, why, source });
  }

  #addHost(host: string, tool: string, why: string, source: string): void {
    this.#add({ capability: 'network', resource: host, tool, why, source });
    this.#toolsOf.set(host, (this.#toolsOf.get(host) ?? new Set<string>()).add(tool));
  }

  #add(need: Omit<ProjectNeed, 'isUnfamiliar'>): void {
    const key = `${need.capability} ${need.resource}`;
    if (!this.#needs.has(key)) this.#needs.set(key, { ...need, isUnfamiliar: false });
  }

  result(): ProjectNeeds {
    const needs = [...this.#needs.values()].map((need): ProjectNeed => {
      if (need.capability !== 'network') return need;
      // One server is often the registry of several tools.
      const [tool, proxyCure] =
        [...this.#proxyCures].find(([one]) => this.#toolsOf.get(need.resource ?? '')?.has(one)) ?? [];
      const isUnfamiliar = !this.#familiar.has(need.resource ?? '');
      const login = this.#logins.has(need.resource ?? '') && { hasLogin: true as const };
      return { ...need, isUnfamiliar, ...login, ...(proxyCure && { tool, ignoresProxy: true, proxyCure }) };
    });
    // Nobody can check a longer list, and one host could hide in it.
    const surplus = new Set(needs.filter(({ isUnfamiliar }) => isUnfamiliar).slice(UNFAMILIAR_HOSTS_LIMIT));
    const notes = [...this.#notes].slice(0, NOTES_LIMIT);
    if (this.#notes.size > NOTES_LIMIT) notes.push(`There are ${this.#notes.size - NOTES_LIMIT} more such lines.`);
    if (surplus.size > 0)
      notes.push(
        `Only the first ${UNFAMILIAR_HOSTS_LIMIT} of the project's own hosts are proposed. The other ${surplus.size} start in ${[...surplus][0]?.source}.`,
      );
    return { needs: needs.filter((need) => !surplus.has(need)), notes };
  }
}
