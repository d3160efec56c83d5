import { existsSync } from 'node:fs';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import type { Diagnosis, Finding } from '../../../diagnose/types.js';
import { parseGitUrl } from '../../../git/url.js';
import { isWriteDenied } from '../../../probe/files.js';
import { endpointOf } from '../../../probe/git-remote.js';
import { probeEndpoint } from '../../../probe/network.js';
import { detectSandbox } from '../../../probe/sandbox.js';
import type { Ended } from '../../types.js';
import type { PushContext } from './context.js';

/** How git ends when it cannot talk to the remote. A rejection or a refusing hook gives 1. */
const DIED = 128;

async function findBlock(push: PushContext, url: string, { code, output }: Ended): Promise<Finding | undefined> {
  const parsed = parseGitUrl(url);
  if (parsed?.protocol === 'file') {
    // Git's own refusals come before any write, and a denied write comes back as the remote's.
    const couldBeWrite = output.tail === '' || /remote rejected|unpack failed/.test(output.tail) || code === DIED;
    const isDenied = couldBeWrite && existsSync(url) && (await detectSandbox()) !== null && isWriteDenied(url);
    return isDenied ? { capability: 'write', resource: url, isFolder: true, reach: 'denied' } : undefined;
  }
  const endpoint = code === DIED ? await endpointOf(push.config, url, push.target) : undefined;
  const reach = endpoint && (await probeEndpoint(endpoint));
  if (!endpoint || !reach || reach === 'open') return undefined;
  return {
    capability: 'network',
    resource: endpoint.host,
    reach,
    detail: parsed?.protocol === 'ssh' ? 'ssh' : undefined,
  };
}

/** Why the push failed, if a probe shows that it was cut off, and the URLs that it therefore did not reach. */
export async function findPushCause(
  push: PushContext,
  failure: Ended,
): Promise<{ diagnosis: Diagnosis; unreached: PushContext['urls'] } | undefined> {
  const blocks = await Promise.all(push.urls.map(({ shown }) => findBlock(push, shown, failure)));
  const first = blocks.findIndex(Boolean);
  // Git gives up at the first URL that it cannot reach.
  const evidence = await probesFromHere();
  if (first >= 0) {
    const known = blocks.flatMap((block) => block ?? []);
    return { diagnosis: await realDenials([], evidence, known), unreached: push.urls.slice(first) };
  }
  const keys = failure.output.suspicions.filter(
    ({ capability, detail }) => capability === 'credentials' || detail === 'ssh-agent',
  );
  const diagnosis = await realDenials(failure.code === DIED ? keys : [], evidence);
  return diagnosis.findings.length > 0 ? { diagnosis, unreached: push.urls } : undefined;
}
