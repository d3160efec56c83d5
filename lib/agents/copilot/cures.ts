import {
  allowedByKeys,
  byKeys,
  changeByKey,
  NO_SETTING,
  ON_DENY_LIST,
  onlyForEveryProject,
} from '../../access/keys.js';
import { covers, isLoopback, listsHost } from '../../access/match.js';
import type { Access, Choices } from '../../access/types.js';
import { dataDir } from '../../base/paths.js';
import { exists } from '../../gate/look.js';
import type { Layers } from '../../settings/layers.js';
import type { Cures, Policy } from '../cures.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';
import { isSandboxOn, POLICY, readLayers, seesOwnConfig, settingsFile } from './settings.js';

const VS_CODE = 'chat.agent.sandbox';
const VS_CODE_KEYS = {
  host: [`${VS_CODE}.network.allowedDomains`],
  ports: [`${VS_CODE}.network.allowLocalNetwork`],
  read: [`${VS_CODE}.fileSystem.userConfiguredPaths`, 'readonlyPaths'],
  write: [`${VS_CODE}.fileSystem.userConfiguredPaths`, 'readwritePaths'],
};

const network = (name: string): string[] => [...POLICY, 'network', name];
const PATHS = { read: [...POLICY, 'filesystem', 'readonlyPaths'], write: [...POLICY, 'filesystem', 'readwritePaths'] };
const KEYS = {
  ...PATHS,
  host: network('allowedHosts'),
  network: network('allowOutbound'),
  ports: network('allowLocalNetwork'),
};

const isHost = ({ capability, resource }: Need): boolean => capability === 'network' && !isLoopback(resource);

const VS_CODE_CURES: Cures = {
  once: (needs) => [
    ...(needs.every(isHost) ? [{ text: 'requestAllowNetwork: true if your tool has it' }] : []),
    { text: 'requestUnsandboxedExecution: true', liftsEverything: true },
  ],
  forGood: () => ({
    allowed: [],
    opens: (narrowest, { capability }) => (capability === 'listen' ? NO_SETTING : byKeys(VS_CODE_KEYS, narrowest)),
    changesFor: (accesses) => accesses.map((access) => changeByKey("VS Code's settings", VS_CODE_KEYS, access)),
    // Where those live depends on the profile and the build of VS Code.
    isByHand: true,
  }),
};

function policyOfCli(settings: Layers, situation: Situation, { everyProject }: Choices): Policy {
  const hosts = settings.list(...KEYS.host);
  const isOn = (kind: 'network' | 'ports'): boolean =>
    seesOwnConfig(situation) && settings.get(...KEYS[kind]) !== false;
  // Inside the sandbox its settings are hidden, and only its proxy shows that it has a list of hosts.
  const hasList = seesOwnConfig(situation) ? isOn('network') && hosts.length > 0 : !!situation.env.HTTPS_PROXY;
  const allowed: Access[] = [
    ...(['network', 'ports'] as const).flatMap((kind) =>
      isOn(kind) && !(kind === 'network' && hasList) ? { kind } : [],
    ),
    ...allowedByKeys(settings, hasList ? { ...PATHS, host: KEYS.host } : PATHS),
  ];
  return {
    allowed,
    opens(narrowest, need) {
      if (need.capability === 'listen') return NO_SETTING;
      if (isHost(need) && listsHost(settings.list(...network('blockedHosts')), need.resource ?? ''))
        return ON_DENY_LIST;
      const access = isHost(need) && !hasList ? ({ kind: 'network' } as const) : byKeys(KEYS, narrowest);
      if (typeof access === 'string' || everyProject || covers(allowed, access)) return access;
      return onlyForEveryProject('it has no settings for one project');
    },
    changesFor: (accesses) => accesses.map((access) => changeByKey(settingsFile(situation), KEYS, access)),
    servesEveryProject: () => true,
    // With the whole data folder, its sandbox fails to start: it cannot mount the link to the wrappers in there.
    hides: (path) => path !== dataDir() && !path.startsWith('/usr/') && !path.includes('/.local/bin/'),
    // Its home folder is an empty one, which the tools can write to.
    isOffline: true,
  };
}

async function curesOfCli(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  return {
    // Its model cannot ask. Copilot CLI itself offers the person to run a blocked command outside.
    once: () => [],
    forGood: (choices) => policyOfCli(settings, situation, choices),
    fault: settings.fault,
    isOff: !(await isSandboxOn(situation)),
    denyList: settings.list(...network('blockedHosts')),
  };
}

export async function cures(situation: Situation): Promise<Cures> {
  const { COPILOT_AGENT, COPILOT_CLI } = situation.env;
  const isCli = !COPILOT_AGENT && (COPILOT_CLI || seesOwnConfig(situation) || exists(settingsFile(situation)));
  return isCli ? curesOfCli(situation) : VS_CODE_CURES;
}
