import { abbreviateHome, expandHome } from '../../base/paths.js';
import type { Grant, GrantChange, GrantNeed as Need } from '../cures.js';
import {
  addPermission,
  addVariables,
  emptyGrant,
  isLinkedWorktree,
  isLoopback,
  listsHost,
  ON_DENY_LIST,
  showPath,
  spell,
  valueFor,
} from '../grants.js';
import type { Situation } from '../types.js';
import { gitRules, moreToShut, TABLE, temporaryFolderRules } from './git-rules.js';
import { hostsWith, type CodexConfig } from './settings.js';

const OWN_PROFILE = 'rw-flush';

const OPENS_GIT =
  "Git's hooks and configuration stay read-only, but .git/commondir can point your own git at other hooks.";

/** On Linux one switch governs every socket, and with them the pipes of Node's children. It does nothing for a Mach port. */
function needsSockets({ capability, detail }: Need, platform: NodeJS.Platform): boolean {
  if (capability === 'network' || capability === 'listen') return true;
  return (
    platform === 'linux' && ((capability === 'unix-socket' && detail !== 'no-ssh-agent') || detail === 'child-output')
  );
}

const customProfile = ({ profile }: CodexConfig): string | undefined =>
  profile?.startsWith(':') ? undefined : profile;

/** A list in the project's file replaces the user's. */
const writableRoots = ({ layers }: CodexConfig): string[] =>
  [layers.get(TABLE, 'writable_roots')].flat().filter((root) => typeof root === 'string');

/** What the system of settings that is in force allows. */
function allowedBy(config: CodexConfig): { paths: Map<string, unknown>; hasNetwork: boolean } {
  const { layers, profile, mode } = config;
  if (profile === undefined) {
    const isInForce = mode !== 'read-only';
    return {
      paths: new Map((isInForce ? writableRoots(config) : []).map((root) => [expandHome(root), 'write'])),
      hasNetwork: isInForce && layers.get(TABLE, 'network_access') === true,
    };
  }
  return {
    paths: new Map(
      layers.entries('permissions', profile, 'filesystem').map(([path, access]) => [expandHome(path), access]),
    ),
    hasNetwork: layers.get('permissions', profile, 'network', 'enabled') === true,
  };
}

/** Moves to a profile of rw's naming, which allows and shuts all that the other system did. */
function startProfile(config: CodexConfig, grant: Grant): GrantChange[] {
  const { layers, own } = config;
  const inProfile = (...key: string[]): string[] => ['permissions', OWN_PROFILE, ...key];
  const changes: GrantChange[] = [
    ...(own.get('sandbox_mode') === undefined ? [] : [{ key: ['sandbox_mode'], set: undefined }]),
    { key: ['default_permissions'], set: OWN_PROFILE },
    { key: inProfile('extends'), set: ':workspace' },
  ];
  if (config.profile?.startsWith(':')) return changes;
  grant.remarks.push(
    `A permission profile replaces sandbox_mode, and keeps what that allows and shuts. Codex's --sandbox overrides it.`,
  );
  for (const add of writableRoots(config)) {
    const copyOf = { key: [TABLE, 'writable_roots'], add };
    changes.push({ key: inProfile('filesystem', spell(grant, add)), set: 'write', copyOf });
  }
  for (const [path, set] of temporaryFolderRules(layers)) changes.push({ key: inProfile('filesystem', path), set });
  if (layers.get(TABLE, 'network_access') === true) {
    const copyOf = { key: [TABLE, 'network_access'], set: true };
    changes.push({ key: inProfile('network', 'enabled'), set: true, copyOf });
  }
  return changes;
}

export function grantForCodex(
  config: CodexConfig,
  situation: Situation,
  needs: readonly Need[],
  wantsHostsOnly: boolean,
): Grant {
  const { layers, isForProject } = config;
  const grant = emptyGrant(config.file);
  const scope = isForProject ? 'in this project' : 'in every project';
  const custom = customProfile(config);
  const { paths, hasNetwork } = allowedBy(config);
  const hasProxy = custom !== undefined && Boolean(layers.get('features', 'network_proxy'));
  // A proxy in front of a network that is open would break what works.
  const isByHost = hasProxy || (wantsHostsOnly && !hasNetwork);
  const isHost = ({ capability, resource }: Need): boolean =>
    isByHost && capability === 'network' && !isLoopback(resource);
  const usesProfile =
    config.profile !== undefined || needs.some((need) => need.capability === 'git-write' || isHost(need));
  const profile = ['permissions', custom ?? OWN_PROFILE];

  function leaveReadOnly(need: Need): void {
    if (!custom) grant.opens.set(need, { kind: 'project' });
    grant.steps.push(
      config.profile ? 'set default_permissions = ":workspace"' : 'set sandbox_mode = "workspace-write"',
    );
  }

  function openGit(need: Need): void {
    if (
      /\/(config|config\.lock|config\.worktree|hooks|modules)(\/|$)/.test(need.resource?.replace(/.*\.git\b/, '') ?? '')
    )
      return void grant.refusals.set(
        need,
        "git's hooks and configuration, and its submodules', run outside the sandbox",
      );
    const rules = gitRules(situation);
    if (rules.some(([path]) => /[*?[\]]/.test(abbreviateHome(path))))
      return void grant.refusals.set(need, 'Codex would take its path, which holds one of * ? [ ], for a pattern');
    const { commonDir = '', gitDir = commonDir } = situation;
    if (!isForProject && gitDir !== commonDir && moreToShut(gitDir, commonDir).length > 0)
      return void grant.refusals.set(
        need,
        "rules for this worktree would outlive it in the user's file, and then crash Codex. Trust the project in Codex first",
      );
    const missing = rules.filter(([path, access]) => paths.get(path) !== access);
    if (missing.length === 0) return;
    const unguarded = missing.every(([, access]) => access === 'read') ? missing.map(([path]) => path) : undefined;
    for (const [path, set] of rules)
      grant.changes.push({ key: [...profile, 'filesystem', abbreviateHome(path)], set, need });
    grant.opens.set(need, { kind: 'git', unguarded });
    grant.staysOutOfGit = true;
    if (unguarded) return;
    grant.steps.push(
      `use a permission profile that makes .git writable, but for its hooks and configuration, ${scope}`,
    );
    grant.remarks.push(OPENS_GIT);
    if (rules.some(([path]) => path.endsWith('/modules'))) grant.remarks.push('It still cannot commit in a submodule.');
    if (rules.some(([path]) => path.endsWith('/worktrees'))) grant.remarks.push('It still cannot add a worktree.');
  }

  function openHost(need: Need): void {
    const host = valueFor(grant, need, needs, hasProxy && hasNetwork ? hostsWith(config, 'allow') : []);
    if (host === undefined) return;
    grant.changes.push(
      { key: ['features', 'network_proxy'], set: true, need },
      { key: [...profile, 'network', 'enabled'], set: true, need },
      { key: [...profile, 'network', 'domains', host], set: 'allow', need },
    );
    grant.steps.push(`set "${host}" = "allow" in ${profile.join('.')}.network.domains`);
    grant.remarks.push(
      'Its proxy is experimental. Behind it a push to any other host ends with no output, and is not queued.',
    );
  }

  function openNetwork(need: Need): void {
    const key = usesProfile ? [...profile, 'network', 'enabled'] : [TABLE, 'network_access'];
    addPermission(grant, need, needs, { key, opens: 'network', scope, isOn: hasNetwork });
    if (hasNetwork || need.capability !== 'network' || need.resource === null || isLoopback(need.resource)) return;
    grant.steps.push('or allow only the host, with rw grant --hosts-only');
    grant.remarks.push('To allow only the hosts that are named, run rw grant --hosts-only.');
  }

  function moveCache(need: Need): void {
    const key = ['shell_environment_policy', 'set'];
    if (isForProject) addVariables(grant, need, situation.project, key, (name) => layers.get(...key, name));
  }

  function openFolder(need: Need): void {
    const writable = [...paths].flatMap(([path, access]) => (access === 'write' ? path : []));
    const path = valueFor(grant, need, needs, writable);
    if (path === undefined) return;
    if (usesProfile) {
      grant.changes.push({ key: [...profile, 'filesystem', spell(grant, path)], set: 'write', need });
      grant.steps.push(`make ${showPath(path)} "write" in ${profile.join('.')}.filesystem`);
    } else {
      const key = [TABLE, 'writable_roots'];
      grant.changes.push(...writableRoots(config).map((add) => ({ key, add })), { key, add: spell(grant, path), need });
      grant.steps.push(`add ${showPath(path)} to ${key.join('.')}`);
    }
  }

  for (const need of needs) {
    if (need.detail === 'read-only') leaveReadOnly(need);
    else if (need.capability === 'git-write') openGit(need);
    else if (need.variables) moveCache(need);
    else if (need.capability === 'write') openFolder(need);
    else if (need.capability === 'network' && listsHost(hostsWith(config, 'deny'), need.resource ?? ''))
      grant.refusals.set(need, ON_DENY_LIST);
    else if (isHost(need)) openHost(need);
    else if (needsSockets(need, situation.platform) && !isByHost) openNetwork(need);
    // Behind the proxy, a command has a loopback of its own to listen on.
    else if (need.capability !== 'listen' || situation.platform !== 'linux')
      grant.refusals.set(need, 'Codex has no setting for it');
  }
  grant.hasProxy = isByHost;
  if (grant.opens.size === 0) return grant;

  // A profile of rw's in the user's file may be taken back, and the project's must work without it.
  const isBorrowed = custom === OWN_PROFILE && config.own.get('default_permissions') === undefined;
  if (usesProfile && (!custom || isBorrowed)) grant.changes.unshift(...startProfile(config, grant));
  const isReadOnly = config.mode === 'read-only' || needs.some(({ detail }) => detail === 'read-only');
  if (isReadOnly && !usesProfile) grant.changes.push({ key: ['sandbox_mode'], set: 'workspace-write' });
  if (config.mode === 'read-only')
    grant.remarks.push(`Its sandbox is read-only now. This makes the project's files writable too, ${scope}.`);
  grant.isPerWorktree = isForProject && isLinkedWorktree(situation);
  grant.remarks.push(...placeRemarks(config, grant));
  return grant;
}

function placeRemarks({ isTrusted, isForProject, file }: CodexConfig, { opens }: Grant): string[] {
  if (isTrusted) return [];
  if (isForProject)
    return ['This takes effect once you trust the project in Codex, which asks when it first starts here.'];
  const git = [...opens.values()].some(({ kind }) => kind === 'git') ? ", this repository's .git included" : '';
  return [
    `It does not trust this project, so this goes into ${abbreviateHome(file)}, and is open to its sessions in every other project too${git}. To keep it to this one, answer no, and trust the project in Codex first.`,
  ];
}
