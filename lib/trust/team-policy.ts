// What a team commits to narrow the trust of each of its members. It counts as it stands on the remote's default branch,
// so a sandbox that edits or deletes the file in the workspace gains nothing.

import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { errorMessage } from '../base/errors.js';
import type { Git } from '../git/command.js';
import { readObjects, type GitObject } from '../git/objects.js';
import type { Hold } from '../reasons/holds.js';
import { parseVersioned, Version } from '../user/stored.js';
import { compileGlobs, type RefGlobs } from './ref-globs.js';

export const POLICY_FILE = '.rw-flush.json';
const SIZE_LIMIT = 2 ** 16;

const Globs = v.optional(v.array(v.pipe(v.string(), v.trim())), []);
const PolicyFile = v.strictObject({ version: Version, only: Globs, hold: Globs });

export interface TeamPolicy {
  only: string[];
  hold: string[];
  refs: RefGlobs;
  holdsPath(path: string): boolean;
  /** Set where there is a policy that cannot be used. That holds every push. */
  fault?: Hold;
}

export const NO_POLICY: TeamPolicy = { only: [], hold: [], refs: () => 'silent', holdsPath: () => false };

/** Git takes an object's file at its word, and a sandbox can write that file. */
function isGenuine(object: GitObject | undefined): object is GitObject {
  if (!object) return false;
  const { oid, type, content } = object;
  const hash = createHash(oid.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`${type} ${content.length}\0${content}`, 'latin1').digest('hex') === oid;
}

async function readText(git: Git, tip: string): Promise<string | undefined> {
  const names = [tip, `${tip}^{tree}`, `${tip}:${POLICY_FILE}`];
  const objects = await readObjects(git, names);
  const [commit, tree, file] = names.map((name) => objects.get(name));
  const damaged = new Error('an object on the way to it is missing or damaged here (see git fsck)');
  if (!isGenuine(commit) || !isGenuine(tree) || !commit.content.startsWith(`tree ${tree.oid}`)) throw damaged;
  if (!tree.content.includes(` ${POLICY_FILE}\0`)) return undefined;
  if (!isGenuine(file)) throw damaged;
  if (file.content.length > SIZE_LIMIT) throw new Error('it is larger than the limit of 64 KiB');
  return new TextDecoder().decode(Buffer.from(file.content, 'latin1'));
}

/** `tip` is the default branch's commit. */
export async function readTeamPolicy(git: Git, tip: string | undefined): Promise<TeamPolicy> {
  try {
    const text = tip && (await readText(git, tip));
    if (text === undefined) return NO_POLICY;
    const { only, hold } = parseVersioned(PolicyFile, text);
    const paths = (await import('ignore')).default({ allowRelativePaths: true }).add(hold);
    return { only, hold, refs: await compileGlobs(only), holdsPath: (path) => paths.ignores(path) };
  } catch (error) {
    return { ...NO_POLICY, fault: { code: 'bad-policy', path: POLICY_FILE, problem: errorMessage(error) } };
  }
}
