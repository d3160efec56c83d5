import { join } from 'node:path';
import { dataDir } from '../../base/paths.js';
import { exists } from '../../gate/look.js';
import type { Cures } from '../cures.js';
import { grantByKeys, isLoopback, listsHost, ON_DENY_LIST, ownFolders, type Verdict } from '../grants.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';
import { isSandboxOn, POLICY, readLayers, seesOwnConfig, settingsFile } from './settings.js';

const VS_CODE = 'chat.agent.sandbox';
const PATH_LISTS: Record<string, string> = { read: 'readonlyPaths', write: 'readwritePaths' };

const isHost = ({ capability, resource }: Need): boolean => capability === 'network' && !isLoopback(resource);

function permissionInVsCode(need: Need): Verdict {
  if (isHost(need)) return { key: [`${VS_CODE}.network.allowedDomains`] };
  if (need.capability === 'network') return { key: [`${VS_CODE}.network.allowLocalNetwork`], opens: 'ports' };
  const list = PATH_LISTS[need.capability];
  return list ? { key: [`${VS_CODE}.fileSystem.userConfiguredPaths`, list] } : undefined;
}

const VS_CODE_CURES: Cures = {
  once: (needs) => [
    ...(needs.every(isHost) ? [{ text: 'requestAllowNetwork: true if your tool has it' }] : []),
    { text: 'requestUnsandboxedExecution: true', liftsEverything: true },
  ],
  // Where those settings live depends on the profile and the build of VS Code, so the user makes the change.
  forGood: (needs) => ({ ...grantByKeys("VS Code's settings", needs, permissionInVsCode), changes: [] }),
};

async function curesOfCli(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const network = (name: string): string[] => [...POLICY, 'network', name];
  const [allowed, denied] = [settings.list(...network('allowedHosts')), settings.list(...network('blockedHosts'))];
  const isOn = (name: string): boolean => seesOwnConfig(situation) && settings.get(...network(name)) !== false;
  // Inside the sandbox its settings are hidden, and only its proxy shows that it has a list of hosts.
  const hasList = seesOwnConfig(situation) ? isOn('allowOutbound') && allowed.length > 0 : !!situation.env.HTTPS_PROXY;

  function permissionFor(need: Need): Verdict {
    const list = PATH_LISTS[need.capability];
    if (list) return { key: [...POLICY, 'filesystem', list], has: settings.list(...POLICY, 'filesystem', list) };
    if (need.capability !== 'network') return undefined;
    if (!isHost(need)) return { key: network('allowLocalNetwork'), opens: 'ports', isOn: isOn('allowLocalNetwork') };
    if (listsHost(denied, need.resource ?? '')) return ON_DENY_LIST;
    return hasList
      ? { key: network('allowedHosts'), has: allowed }
      : { key: network('allowOutbound'), opens: 'network', isOn: isOn('allowOutbound'), scope: 'in every project' };
  }

  return {
    // Its model cannot ask. Copilot CLI itself offers the person to run a blocked command outside.
    once: () => [],
    forGood: (needs) => grantByKeys(settingsFile(situation), needs, permissionFor),
    isOff: !(await isSandboxOn(situation)),
    denyList: denied,
    // With the whole data folder, its sandbox fails to start: it cannot mount the link to the wrappers in there.
    foreseen: ownFolders(join(dataDir(), 'launch')),
  };
}

export async function cures(situation: Situation): Promise<Cures> {
  const { COPILOT_AGENT, COPILOT_CLI } = situation.env;
  const isCli = !COPILOT_AGENT && (COPILOT_CLI || seesOwnConfig(situation) || exists(settingsFile(situation)));
  return isCli ? curesOfCli(situation) : VS_CODE_CURES;
}
