// Where rw may write. Every function that changes a file asks here first.

import { dirname, join, relative, resolve } from 'node:path';
import { UserError } from '../base/errors.js';
import { abbreviateHome, isWithin, stateDir } from '../base/paths.js';
import { isExposedLink } from './exposed.js';
import { follow, realPath } from './look.js';

const RULE_FILE = /\.(md|mdc|markdown)$|\/\.cursorrules$/i;

/** Undefined until writes are confined. */
let writable: string[] | undefined;

/** It has an error code, so that a caller with a second place to write to goes on to that. */
const refusal = (message: string, code: string): UserError => Object.assign(new UserError(message), { code });

/** From now on this process writes only below these folders and rw's state folder. An agent's hook starts with this. */
export function confineWritesTo(folders: readonly string[]): void {
  writable = [stateDir(), ...folders].map(realPath);
}

/** Gives the real path that a write would reach, or throws. */
export function writablePath(path: string): string {
  const { links, end } = follow(path);
  const link = links.find(isExposedLink);
  if (link) {
    const cure = 'Replace it with a plain file or folder';
    throw refusal(`${abbreviateHome(link)} is a link, which a sandbox may have made. ${cure}.`, 'ELOOP');
  }
  if (writable && !writable.some((folder) => isWithin(end, folder)))
    throw refusal(`${abbreviateHome(path)} is not in this session's repository.`, 'EACCES');
  return end;
}

/** The same for removing or renaming, which acts on a link itself and not on what that leads to. */
export const writableName = (path: string): string =>
  resolve(writablePath(dirname(path)), path.split('/').at(-1) ?? '');

/** The one link that is followed: teams make AGENTS.md a link to CLAUDE.md. Both ends must be the project's rule files. */
export function ruleFileAt(project: string, name: string): string {
  const { links, end } = follow(resolve(project, name));
  if (!RULE_FILE.test(`/${name}`)) throw new UserError(`${name} is not a Markdown file, so rw adds no rule to it.`);
  if (!RULE_FILE.test(end) || !isWithin(end, project) || isWithin(end, join(project, '.git'))) {
    const [link] = links;
    if (link === undefined) throw new UserError(`${name} is not among the project's files, so rw adds no rule to it.`);
    throw new UserError(
      `${relative(project, link)} is a link that leads to no rule file of the project. Replace it with a plain file or folder.`,
    );
  }
  return end;
}
