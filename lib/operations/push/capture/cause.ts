import { thisMachine } from '../../../diagnose/machine.js';
import { scanText } from '../../../diagnose/scanner.js';
import type { Finding, Scanned, Suspicion } from '../../../diagnose/types.js';
import { exists } from '../../../gate/look.js';
import { isListenDenied } from '../../../gate/network/sockets.js';
import type { Reach } from '../../../gate/network/types.js';
import { AS_THE_CALLER } from '../../../gate/unguarded.js';
import { parseGitUrl } from '../../../git/url.js';
import { isWriteDenied } from '../../../probe/files.js';
import { endpointOf } from '../../../probe/git-remote.js';
import { hiddenSshConfig } from '../../../probe/keys.js';
import { probeEndpoint } from '../../../probe/network.js';
import { detectSandbox } from '../../../probe/sandbox.js';
import type { Ended } from '../../types.js';
import type { PushContext } from './context.js';
import { findHiddenCredentials, NO_PROMPTS } from './credentials.js';

/** How git ends when it cannot talk to the remote. A rejection or a refusing hook gives 1. */
const DIED = 128;

export interface PushCause {
  push: PushContext;
  findings: Finding[];
  unreached: PushContext['urls'];
  /** How git's own run of the pre-push hook ended. It has one only where it could read the remote. */
  gitsOwnRun: 'none' | 'passed' | 'unknown';
}

/** Git got as far as its transport, whatever that then said. */
const WAS_UNDER_WAY = /unable to access|Could not read from remote repository|unable to (connect|look up)/;

const hasDied = (push: PushContext, { code }: Ended): boolean => code === DIED || push.isInGroup;
const isAboutNetwork = ({ capability }: Suspicion): boolean => capability === 'network';

/**
 * A probe can only guess at git's way to the host. So git's own words must agree: those of the push, or where they
 * were not read or never got that far, those of a second try that only lists.
 */
async function doesGitAgree(
  push: PushContext,
  url: string,
  { output, wasRead }: Ended,
  hasNoSockets: boolean,
): Promise<boolean> {
  const isCutOff = ({ suspicions, tail }: Scanned): boolean =>
    suspicions.some(isAboutNetwork) || (hasNoSockets && WAS_UNDER_WAY.test(tail));
  if (wasRead && isCutOff(output)) return true;

  const proxy = push.config.get(`remote.${push.target}.proxy`);
  const settings = ['credential.helper=', ...(proxy === undefined ? [] : [`http.proxy=${proxy}`])].flatMap(
    (setting) => ['-c', setting],
  );
  const { ok, stderr } = await push.git([...settings, 'ls-remote', '--', url, 'HEAD'], {
    env: NO_PROMPTS,
    detached: true,
    timeoutMs: 400,
  });
  return !ok && (/timed out/i.test(stderr) || isCutOff(scanText(stderr, thisMachine())));
}

/** Where any second connection would make the agent ask its user again, the proxy's own words in git's output decide. */
function withoutAsking(push: PushContext, { output, wasRead }: Ended): Reach {
  if (output.suspicions.some(({ viaProxy, wording }) => viaProxy && wording !== 'ordinary')) return 'denied';
  // Git stopped for want of the upstream that a queued push will set. This is only known if its output was read.
  return wasRead && push.hasQueuedUpstream && !output.tail.includes('unable to access') ? 'likely' : 'open';
}

async function findBlock(push: PushContext, url: string, ended: Ended): Promise<Finding | undefined> {
  const parsed = parseGitUrl(url);
  if (parsed?.protocol === 'file') {
    // Git's own refusals come before any write, and a denied write comes back as the remote's.
    const couldBeWrite =
      !ended.wasRead || /remote rejected|unpack failed|remote unpack/.test(ended.output.tail) || hasDied(push, ended);
    const isDenied = couldBeWrite && exists(url) && (await detectSandbox()) !== null && isWriteDenied(url);
    return isDenied ? { capability: 'write', resource: url, isFolder: true, reach: 'denied' } : undefined;
  }
  const endpoint = hasDied(push, ended) ? await endpointOf(push.config, url, push.target, AS_THE_CALLER) : undefined;
  const probed = endpoint && (await probeEndpoint(endpoint));
  if (!endpoint || !probed || probed === 'open') return undefined;
  const isSure = async (): Promise<boolean> =>
    doesGitAgree(push, url, ended, !endpoint.proxy && (await isListenDenied()));
  const reach = probed === 'likely' ? withoutAsking(push, ended) : (await isSure()) ? probed : 'open';
  if (reach === 'open') return undefined;
  const isSsh = parsed?.protocol === 'ssh';
  // A name without a dot is an alias, which only ssh's configuration could have turned into a host.
  const config = isSsh && !endpoint.host.includes('.') ? hiddenSshConfig() : undefined;
  if (config) return { capability: 'read', resource: config, detail: 'ssh-files', reach: 'denied' };
  return { capability: 'network', resource: endpoint.host, reach, detail: isSsh ? 'ssh' : undefined };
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
  const findings = hasDied(push, ended) ? await findHiddenCredentials(push, ended) : [];
  return findings.length > 0 ? { push, findings, unreached: push.urls, gitsOwnRun: 'none' } : undefined;
}
