import { existsSync } from 'node:fs';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { thisMachine } from '../../../diagnose/machine.js';
import { scanText } from '../../../diagnose/scanner.js';
import type { Finding, Suspicion } from '../../../diagnose/types.js';
import { parseGitUrl } from '../../../git/url.js';
import { isWriteDenied } from '../../../probe/files.js';
import { endpointOf } from '../../../probe/git-remote.js';
import { probeEndpoint } from '../../../probe/network.js';
import { detectSandbox } from '../../../probe/sandbox.js';
import type { Ended } from '../../types.js';
import type { PushContext } from './context.js';

/** How git ends when it cannot talk to the remote. A rejection or a refusing hook gives 1. */
const DIED = 128;

export interface PushCause {
  push: PushContext;
  findings: Finding[];
  unreached: PushContext['urls'];
  /** How git's own run of the pre-push hook ended. It has one only where it could read the remote. */
  gitsOwnRun: 'none' | 'passed' | 'unknown';
}

const hasDied = (push: PushContext, { code }: Ended): boolean => code === DIED || push.isInGroup;
const isAboutNetwork = ({ capability }: Suspicion): boolean => capability === 'network';

/**
 * A probe can only guess at git's way to the host. So git's own words must agree: those of the push, or where they
 * were not read or never got that far, those of a second try that only lists.
 */
async function doesGitAgree(push: PushContext, url: string, { output, wasRead }: Ended): Promise<boolean> {
  if (wasRead && output.suspicions.some(isAboutNetwork)) return true;
  const env = { GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '', SSH_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never' };
  const proxy = push.config.get(`remote.${push.target}.proxy`);
  const settings = ['credential.helper=', ...(proxy === undefined ? [] : [`http.proxy=${proxy}`])].flatMap(
    (setting) => ['-c', setting],
  );
  const { ok, stderr } = await push.git([...settings, 'ls-remote', '--', url, 'HEAD'], {
    env,
    detached: true,
    timeoutMs: 400,
  });
  return !ok && (/timed out/i.test(stderr) || scanText(stderr, thisMachine()).suspicions.some(isAboutNetwork));
}

async function findBlock(push: PushContext, url: string, ended: Ended): Promise<Finding | undefined> {
  const parsed = parseGitUrl(url);
  if (parsed?.protocol === 'file') {
    // Git's own refusals come before any write, and a denied write comes back as the remote's.
    const couldBeWrite =
      !ended.wasRead || /remote rejected|unpack failed|remote unpack/.test(ended.output.tail) || hasDied(push, ended);
    const isDenied = couldBeWrite && existsSync(url) && (await detectSandbox()) !== null && isWriteDenied(url);
    return isDenied ? { capability: 'write', resource: url, isFolder: true, reach: 'denied' } : undefined;
  }
  const endpoint = hasDied(push, ended) ? await endpointOf(push.config, url, push.target) : undefined;
  const reach = endpoint && (await probeEndpoint(endpoint));
  if (!endpoint || !reach || reach === 'open' || !(await doesGitAgree(push, url, ended))) return undefined;
  return {
    capability: 'network',
    resource: endpoint.host,
    reach,
    detail: parsed?.protocol === 'ssh' ? 'ssh' : undefined,
  };
}

/** Why the push failed, if the evidence shows that it was cut off, and the URLs that it therefore did not reach. */
export async function findPushCause(push: PushContext, ended: Ended): Promise<PushCause | undefined> {
  const blocks = await Promise.all(push.urls.map(({ shown }) => findBlock(push, shown, ended)));
  const first = blocks.findIndex(Boolean);
  if (first >= 0) {
    const hasReadRemote = blocks[first]?.capability === 'write' && ended.code !== DIED;
    return {
      push,
      findings: blocks.flatMap((block) => block ?? []),
      // Git gives up at the first URL that it cannot reach.
      unreached: push.urls.slice(first),
      gitsOwnRun: !hasReadRemote ? 'none' : ended.wasRead ? 'passed' : 'unknown',
    };
  }
  const keys = ended.output.suspicions.filter(
    ({ capability, detail }) => capability === 'credentials' || detail === 'ssh-agent',
  );
  const { findings } = await realDenials(hasDied(push, ended) ? keys : [], await probesFromHere());
  return findings.length > 0 ? { push, findings, unreached: push.urls, gitsOwnRun: 'none' } : undefined;
}
