// The evidence of an agent's hook, which runs outside the sandbox on text from inside it. It contacts nothing, and
// writes nothing.
import { homedir, tmpdir } from 'node:os';
import type { CommandEvent } from '../../agents/events.js';
import { isLoopback } from '../../agents/grants.js';
import type { Agent, Situation } from '../../agents/types.js';
import { isWithin, lineage } from '../../base/paths.js';
import { lstat, mayAccess, R_OK, realPath, W_OK } from '../../gate/look.js';
import type { Reach } from '../../probe/types.js';
import type { Evidence, Finding, Suspicion } from '../types.js';
import { absolute } from './probes.js';

function byTextAlone({ isRare, needsProof }: Suspicion): Reach {
  return isRare && !needsProof ? 'likely' : 'open';
}

/** A file that was refused, and that this user may use from here, was refused by the sandbox. */
function testFile(suspicion: Suspicion, event: CommandEvent, { project }: Situation): Finding {
  const { capability, resource, detail, isRare, needsProof } = suspicion;
  const verdict = (reach: Reach, more?: Partial<Suspicion>): Finding => ({ ...suspicion, ...more, reach });
  if (resource === null) return verdict(detail === 'cache' && event.isSandboxed ? 'likely' : byTextAlone(suspicion));
  const path = realPath(absolute(resource, event.cwd));
  // The answer goes back into the sandbox, so it is given for no other place.
  if (![homedir(), project, tmpdir(), '/tmp'].some((folder) => isWithin(path, realPath(folder))))
    return verdict(byTextAlone(suspicion));
  const inProject = isWithin(path, project);
  if (detail === 'masked') return verdict(lstat(path)?.isFile() === false ? 'open' : 'denied');
  // A test may have taken a file's permissions away for a while.
  const isPlausible =
    isRare ||
    (event.isSandboxed && (capability === 'git-write' || (!inProject && isWithin(path, realPath(homedir())))));
  if (capability === 'read')
    return verdict((isPlausible || (event.isSandboxed && !needsProof)) && mayAccess(path, R_OK) ? 'denied' : 'open');
  const isStaleLock = path.endsWith('/config') && lstat(`${path}.lock`) !== undefined;
  if (needsProof || isStaleLock || !mayAccess(lineage(path).find(lstat) ?? '/', W_OK)) return verdict('open');
  if (!isPlausible) return verdict(inProject || event.isSandboxed !== undefined ? 'open' : 'likely');
  if (inProject && event.denies.includes('write'))
    return verdict('denied', { capability: 'write', resource: project, detail: 'read-only' });
  return verdict('denied', inProject && capability === 'write' ? { detail: 'protected' } : {});
}

function test(suspicion: Suspicion, event: CommandEvent, situation: Situation): Finding {
  const { capability, resource, detail, needsProof, weak, viaProxy, isRare } = suspicion;
  if (capability === 'read' || capability === 'write' || capability === 'git-write')
    return testFile(suspicion, event, situation);
  const isDenied = event.denies.includes(capability) && !needsProof;
  if (capability === 'network' && isDenied) {
    const ignoresProxy = event.hasProxy && !viaProxy && !isLoopback(resource);
    return {
      ...suspicion,
      detail: detail ?? (ignoresProxy ? 'ignores-proxy' : undefined),
      reach: weak ? 'likely' : 'denied',
    };
  }
  // A socket that the user may not open, such as docker's, is refused outside too; and a refused key may be just that.
  if (capability === 'unix-socket' && !isRare) {
    const isUsable = detail === undefined && resource !== null && mayAccess(absolute(resource, event.cwd), W_OK);
    return { ...suspicion, reach: isDenied && isUsable ? 'likely' : 'open' };
  }
  return { ...suspicion, reach: isDenied && isRare ? 'denied' : byTextAlone(suspicion) };
}

export function evidenceFromOutside(agent: Agent, event: CommandEvent, situation: Situation): Evidence {
  return {
    sandbox: agent.name,
    suspect: agent.name,
    situation,
    test: async (suspicion) => test(suspicion, event, situation),
  };
}
