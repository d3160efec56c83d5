// Reads commits and tags for secrets. Each is read once, however many pushes carry it.

import { unique } from '../../../base/lists.js';
import { MIB } from '../../../gate/read.js';
import { changesOf, type FileChange } from '../../../git/changes.js';
import type { Git } from '../../../git/command.js';
import { readObjects, sizesOf } from '../../../git/objects.js';
import type { Hold } from '../../../reasons/holds.js';
import { findSecrets } from './secrets.js';

export const FILE_LIMIT = 10 * MIB;
export const BYTES_LIMIT = 100 * MIB;
const FILES_LIMIT = 20_000;
/** How much is in memory at a time. */
const BATCH_BYTES = 16 * MIB;

/** A commit's message, or one of its files. */
interface Part {
  commit: string;
  oid: string;
  change?: FileChange;
}

export class Scan {
  /** The texts that were found, to keep them off the screen. They are never stored. */
  readonly secrets = new Set<string>();
  private readonly changes = new Map<string, FileChange[]>();
  private readonly sizes = new Map<string, number>();
  private readonly holds = new Map<string, Hold[]>();

  constructor(private readonly git: Git) {}

  changesIn(commit: string): FileChange[] {
    return this.changes.get(commit) ?? [];
  }

  /** Finds out what these commits change, and how large that is. */
  async measure(commits: readonly string[]): Promise<void> {
    const fresh = commits.filter((commit) => !this.changes.has(commit));
    for (const [commit, changes] of await changesOf(this.git, fresh)) this.changes.set(commit, changes);
    const oids = this.partsOf(fresh).flatMap(({ oid, change }) => [oid, ...(change?.earlier ?? [])]);
    for (const [oid, size] of await sizesOf(this.git, unique(oids))) this.sizes.set(oid, size);
  }

  /** Set where these commits, which have been measured, are together too much to read. */
  excessOf(commits: readonly string[]): Hold | undefined {
    const parts = this.partsOf(commits);
    if (parts.length - commits.length > FILES_LIMIT) return { code: 'large-push', limit: FILES_LIMIT, of: 'files' };
    const bytes = parts.reduce((sum, { oid }) => sum + this.readableSize(oid), 0);
    return bytes > BYTES_LIMIT ? { code: 'large-push', limit: BYTES_LIMIT, of: 'bytes' } : undefined;
  }

  /** Reads those of these commits, which have been measured, that it has not read yet. */
  async read(commits: readonly string[]): Promise<void> {
    const fresh = commits.filter((commit) => !this.holds.has(commit));
    const found = new Map(fresh.map((commit): [string, Hold[]] => [commit, []]));
    for (const batch of this.inBatches(this.partsOf(fresh))) {
      const objects = await readObjects(this.git, unique(batch.map(({ oid }) => oid).filter(this.isReadable)));
      for (const part of batch)
        found.get(part.commit)?.push(...(await this.check(part, objects.get(part.oid)?.content)));
    }
    for (const [commit, holds] of found) this.holds.set(commit, holds);
  }

  /** Reads the messages of these annotated tags, and of any tag that they are on. */
  async readTags(oids: readonly string[]): Promise<void> {
    const fresh = unique(oids).filter((oid) => !this.holds.has(oid));
    for (const [oid, size] of await sizesOf(this.git, fresh)) this.sizes.set(oid, size);
    for (const batch of this.inBatches(fresh.map((oid) => ({ commit: oid, oid })))) {
      const objects = await readObjects(this.git, batch.map(({ oid }) => oid).filter(this.isReadable));
      for (const part of batch) {
        const content = objects.get(part.oid)?.content;
        const inner = /^object (\w+)\ntype tag\n/.exec(content ?? '')?.[1];
        this.holds.set(part.oid, await this.check(part, content, true));
        if (inner) await this.readTags([inner]);
        if (inner) this.holds.get(part.oid)?.push(...this.holdsOf(inner));
      }
    }
  }

  holdsOf(oid: string): Hold[] {
    return this.holds.get(oid) ?? [{ code: 'unreadable', oid }];
  }

  private readonly isReadable = (oid: string): boolean => (this.sizes.get(oid) ?? Infinity) <= FILE_LIMIT;

  private readableSize(oid: string): number {
    return this.isReadable(oid) ? (this.sizes.get(oid) ?? 0) : 0;
  }

  private partsOf(commits: readonly string[]): Part[] {
    return commits.flatMap((commit) => [
      { commit, oid: commit },
      ...this.changesIn(commit).flatMap((change) =>
        change.blob && !change.earlier.includes(change.blob) ? { commit, oid: change.blob, change } : [],
      ),
    ]);
  }

  private *inBatches(parts: readonly Part[]): Generator<Part[]> {
    let [start, bytes] = [0, 0];
    for (const [index, { oid }] of parts.entries()) {
      bytes += this.readableSize(oid);
      if (bytes < BATCH_BYTES && index < parts.length - 1) continue;
      yield parts.slice(start, index + 1);
      [start, bytes] = [index + 1, 0];
    }
  }

  private async check({ commit, oid, change }: Part, content: string | undefined, isTag = false): Promise<Hold[]> {
    if (content === undefined)
      return [
        change && this.sizes.has(oid)
          ? { code: 'large-file', path: change.path, limit: FILE_LIMIT }
          : { code: 'unreadable', oid },
      ];
    const found = await findSecrets(content, change?.path);
    // What the file had before is on the remote, or is found in the commit that brought it.
    const earlier = await readObjects(
      this.git,
      found.length > 0 ? (change?.earlier.filter(this.isReadable) ?? []) : [],
    );
    const known = new Set<string>();
    for (const object of earlier.values())
      for (const { text } of await findSecrets(object.content, change?.path)) known.add(text);
    for (const { text } of found) this.secrets.add(text);
    const kinds = unique(found.filter(({ text }) => !known.has(text)).map(({ kind }) => kind));
    return kinds.map((kind) =>
      change ? { code: 'secret', commit, path: change.path, kind } : { code: 'secret-in-message', oid, isTag, kind },
    );
  }
}
