import { ON_DENY_LIST, onlyForEveryProject } from '../../access/keys.js';
import { covers, isLoopback, listsHost } from '../../access/match.js';
import type { Access, Choices } from '../../access/types.js';
import { abbreviateHome } from '../../base/paths.js';
import type { Policy } from '../cures.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';
import { allowedBy, isProxyOn, isReadOnly, networkKey, pathRules } from './allowed.js';
import { changesFor, customProfile, needsProfile, OWN_PROFILE } from './changes.js';
import { gitRules, moreToShut } from './git-rules.js';
import { hostsWith, MANAGED_NETWORK, PROXY, type CodexConfig } from './settings.js';
import { trialOf } from './trial.js';

const NO_SETTING = 'Codex has no setting for it';

/**
 * One switch governs every socket. On Linux the pipes of Node's children and Python's socket pairs go with it, and on macOS
 * the keychain and the check of certificates. It does nothing for other system services.
 */
function needsSockets({ capability, detail }: Need, platform: NodeJS.Platform): boolean {
  if (capability === 'network' || capability === 'listen') return true;
  if (capability === 'unix-socket') return detail !== 'no-ssh-agent';
  if (platform === 'darwin') return capability === 'credentials' || detail === 'certificates';
  return detail === 'child-output' || detail === 'socket-pair';
}

/** The line of requirements.toml that rules this out. */
function ruledOutBy({ required, profile }: CodexConfig, { kind }: Access): string | undefined {
  const [modes, profiles] = ['allowed_sandbox_modes', 'allowed_permission_profiles'];
  const isAboutNetwork = kind === 'host' || kind === 'network';
  if (required.get(modes) && !required.list(modes).includes('workspace-write')) return required.placeOf(modes);
  if (required.get(profiles) && (profile?.startsWith(':') !== false || required.get(profiles, profile) !== true))
    return required.placeOf(profiles);
  if (isAboutNetwork && required.get(MANAGED_NETWORK)) return required.placeOf(MANAGED_NETWORK);
  return isAboutNetwork && required.get(...PROXY) === (kind === 'network') ? required.placeOf(...PROXY) : undefined;
}

function whyNotGit(config: CodexConfig, situation: Situation): string | undefined {
  const { commonDir = '', gitDir = commonDir } = situation;
  if (gitRules(situation).some(([path]) => /[*?[\]]/.test(abbreviateHome(path))))
    return 'Codex would take its path, which holds one of * ? [ ], for a pattern';
  return !config.isForProject && gitDir !== commonDir && moreToShut(gitDir, commonDir).length > 0
    ? "rules for this worktree would outlive it in the user's file, and then crash Codex. Trust the project in Codex first"
    : undefined;
}

function remarksOn(config: CodexConfig, situation: Situation, accesses: readonly Access[]): string[] {
  const shut = accesses.some(({ kind }) => kind === 'git') ? gitRules(situation).map(([path]) => path) : [];
  return [
    needsProfile(config, accesses) &&
      config.profile === undefined &&
      "A permission profile replaces sandbox_mode, and keeps what that allows and shuts. Codex's --sandbox overrides it.",
    shut.some((path) => path.endsWith('/modules')) && 'It still cannot commit in a submodule.',
    shut.some((path) => path.endsWith('/worktrees')) && 'It still cannot add a worktree.',
    config.isForProject &&
      !config.isTrusted &&
      'This takes effect once you trust the project in Codex, which asks when it first starts here.',
  ].filter((remark) => remark !== false);
}

export function policyOf(config: CodexConfig, situation: Situation, { hostsOnly, everyProject }: Choices): Policy {
  const allowed = allowedBy(config, situation);
  const [isOn, hasProxy] = [networkKey(config) !== undefined, isProxyOn(config)];
  // A proxy in front of a network that is open would break what works.
  const isByHost = isOn ? hasProxy : Boolean(hostsOnly);

  function accessFor(narrowest: Access | string, need: Need): Access | string | undefined {
    const { capability, resource } = need;
    if (capability === 'network' && listsHost(hostsWith(config, 'deny'), resource ?? '')) return ON_DENY_LIST;
    if (!needsSockets(need, situation.platform)) return capability === 'read' ? NO_SETTING : narrowest;
    if (hostsOnly && isOn && !hasProxy) return 'its whole network is open. rw doctor says how to take that back';
    if (!isByHost)
      return hasProxy ? 'its proxy is on, so it takes single hosts: rw grant --hosts-only' : { kind: 'network' };
    if (capability === 'network' && !isLoopback(resource)) return narrowest;
    if (situation.platform === 'darwin' && (capability === 'listen' || capability === 'network')) {
      const key = ['permissions', config.profile ?? '', 'network', 'allow_local_binding'];
      return config.layers.get(...key) === true || !hasProxy
        ? undefined
        : 'that takes allow_local_binding = true beside its list of hosts';
    }
    // Behind the proxy, a command has a loopback of its own to listen on.
    return capability === 'listen' && situation.platform === 'linux' ? undefined : NO_SETTING;
  }

  function whyNot(access: Access): string | undefined {
    const rule = ruledOutBy(config, access);
    if (rule) return `under ${rule}, only an administrator can allow it`;
    if (!config.isForProject && !everyProject)
      return onlyForEveryProject('Codex reads no settings of a project that it does not trust');
    const custom = customProfile(config);
    if (access.kind === 'project' && custom && !custom.startsWith(OWN_PROFILE))
      return `the profile ${custom} is your own`;
    return access.kind === 'git' ? whyNotGit(config, situation) : undefined;
  }

  const rules = pathRules(config, situation);
  const toShut = covers(allowed, { kind: 'git' }) ? gitRules(situation) : [];
  return {
    allowed,
    assumed: config.profile === undefined && config.mode === undefined ? [{ kind: 'project' }] : [],
    opens(narrowest, need) {
      const access = accessFor(narrowest, need);
      return typeof access !== 'object' || covers(allowed, access) ? access : (whyNot(access) ?? access);
    },
    changesFor: (accesses) => changesFor(config, situation, accesses),
    remarksOn: (accesses) => remarksOn(config, situation, accesses),
    servesEveryProject: () => !config.isForProject,
    foreseen: [
      ...(isReadOnly(config)
        ? [{ capability: 'write', resource: null, detail: 'read-only', why: 'to edit' } as const]
        : []),
      { capability: 'git-write', resource: null, why: 'to commit and tag' },
    ],
    unguarded: toShut.flatMap(([path, access]) => (access === 'read' && !rules.has(path) ? path : [])),
    hasProxy: isByHost,
    mayFallOpen: isByHost,
    isOffline: !isOn && !hostsOnly,
    isPerWorktree: config.isForProject && situation.gitDir !== situation.commonDir,
    awaitsTrust: config.isForProject && !config.isTrusted,
    trial: () => trialOf(config),
  };
}
