// A file that was refused or missing inside, and that this user may use from here, was kept from the command by its sandbox.

import { homedir, tmpdir } from 'node:os';
import { basename, dirname } from 'node:path';
import { attempt } from '../../base/errors.js';
import { isWithin, lineage } from '../../base/paths.js';
import { exists, lstat, mayAccess, R_OK, realPath, stat, W_OK } from '../../gate/look.js';
import type { Reach } from '../../gate/network/types.js';
import { readPart } from '../../gate/read.js';
import { PLACEHOLDERS } from '../rules/placeholders.js';
import type { Finding, Suspicion } from '../types.js';
import type { CommandContext } from './outside.js';
import { absolute, probeFiles } from './probes.js';
import { withRealCache } from './redirected.js';

/** Where an ordinary user is refused every day. */
const SYSTEM =
  /^\/(private\/)?(usr(?!\/local\/)|etc|s?bin|lib\w*|root|sys|proc|dev|boot|run|var(?!\/(folders|tmp)\/)|System|Library)(\/|$)/;

/** A shell says "not found" of a script whose interpreter is missing. */
function lacksInterpreter(path: string): boolean {
  const interpreter = /^#!\s*(\S+\r?)/.exec(attempt(() => readPart(path, 0, 256).toString()) ?? '')?.[1];
  return interpreter !== undefined && !exists(interpreter);
}

function isHidden(path: string, { situation, startedAt }: CommandContext): boolean {
  const stats = stat(path);
  // The command may have made it later on.
  if (!stats || (stats.birthtimeMs || stats.ctimeMs) >= startedAt || isWithin(path, situation.project)) return false;
  return !isWithin(situation.project, path) && !SYSTEM.test(path) && mayAccess(path, R_OK) && !lacksInterpreter(path);
}

function testRead(
  path: string,
  { wording, detail, mayBeWrite }: Suspicion,
  context: CommandContext,
): Reach | undefined {
  if (detail === 'masked') {
    // A placeholder leaves nothing outside, or an empty file. A file called HEAD with something in it is the user's.
    const stats = lstat(path);
    const isUsers = stats !== undefined && (!stats.isFile() || (path.endsWith('/HEAD') && stats.size > 0));
    return isUsers ? 'open' : 'denied';
  }
  if (wording === 'ordinary') return isHidden(path, context) ? 'denied' : 'open';
  if (exists(path)) return mayAccess(path, R_OK) && (wording === 'rare' || !SYSTEM.test(path)) ? 'denied' : 'open';
  // A missing file was being created, unless the sandbox refused even to look it up.
  return mayBeWrite ? undefined : wording === 'rare' ? 'likely' : 'open';
}

function testWrite(path: string, suspicion: Suspicion, { event, situation: { project } }: CommandContext): Finding {
  const { capability, wording, detail } = suspicion;
  const verdict = (reach: Reach, more?: Partial<Suspicion>): Finding => ({ ...suspicion, ...more, reach });
  const isRare = wording === 'rare';
  const isStaleLock = path.endsWith('/config') && lstat(`${path}.lock`) !== undefined;
  if (wording === 'ordinary' || isStaleLock) return verdict('open');
  const isWritable = mayAccess(lineage(path).find(lstat) ?? '/', W_OK);
  // Outside the home, the project and /tmp, plain permissions could be the cause too, so a denial is only likely.
  if (![homedir(), project, tmpdir(), '/tmp'].some((folder) => isWithin(path, realPath(folder))))
    return verdict(
      (isRare && !exists(path) ? !SYSTEM.test(path) : isWritable && (isRare || !SYSTEM.test(path))) ? 'likely' : 'open',
    );
  if (!isWritable) return verdict('open');
  const inProject = isWithin(path, project);
  // A test may have taken a file's permissions away for a while.
  const isPlausible =
    isRare ||
    capability === 'git-write' ||
    detail === 'protected' ||
    (!inProject && isWithin(path, realPath(homedir())));
  if (!isPlausible) return verdict('open');
  if (inProject && event.denies.includes('write'))
    return verdict('denied', { capability: 'write', resource: project, detail: 'read-only' });
  return verdict('denied', inProject && capability === 'write' ? { detail: 'protected' } : {});
}

/** Outside, a placeholder leaves nothing, or an empty file. */
function isPlaceholder(path: string, { event, situation }: CommandContext): boolean {
  const stats = lstat(path);
  const isAtTop = [situation.project, situation.folder].includes(dirname(path));
  const isEmpty = !stats || (stats.isFile() && stats.size === 0);
  return Boolean(event.hasPlaceholders) && isAtTop && PLACEHOLDERS.includes(basename(path)) && isEmpty;
}

export function testFile(suspicion: Suspicion, context: CommandContext): Finding {
  const { capability, resource, detail, wording } = suspicion;
  if (detail === 'redirected' || detail === 'ssh-owner') return withRealCache({ ...suspicion, reach: 'denied' });
  if (resource === null) {
    const isLikely = wording === 'rare' || detail === 'cache' || detail === 'temp';
    return { ...suspicion, reach: isLikely ? 'likely' : 'open' };
  }
  const path = realPath(absolute(resource, context.folder));
  if (suspicion.hidesReason && !exists(dirname(path))) return { ...suspicion, reach: 'open' };
  // Copilot CLI runs its hooks in the sandbox too, and there the file can simply be tried.
  if (!mayAccess(homedir(), W_OK)) return probeFiles({ ...suspicion, resource: path }, context.situation);
  if (isPlaceholder(path, context)) return { ...suspicion, capability: 'read', detail: 'masked', reach: 'denied' };
  if (detail === 'masked' && wording === 'vague') return { ...suspicion, reach: 'open' };
  const reach = capability === 'read' ? testRead(path, suspicion, context) : undefined;
  if (reach) return { ...suspicion, reach };
  return testWrite(path, capability === 'read' ? { ...suspicion, capability: 'write' } : suspicion, context);
}
