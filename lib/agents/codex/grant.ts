import { join } from 'node:path';
import type { Grant } from '../cures.js';
import { addPermission, emptyGrant, isLoopback, refuseNeed, showPath, valueFor } from '../grants.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';
import type { CodexConfig } from './settings.js';

const OWN_PROFILE = 'rw-flush';
const TABLE = 'sandbox_workspace_write';

const OPENS_GIT =
  'This lets Codex commit, tag and move branches. The hooks and the configuration stay read-only. The rest of .git does not: a file there such as commondir can point your own git at other hooks.';

/** On Linux one switch governs every socket, and with them the pipes of Node's children. It does nothing for a Mach port. */
function needsSockets({ capability, detail }: Need, platform: NodeJS.Platform): boolean {
  if (capability === 'network' || capability === 'listen') return true;
  return (
    platform === 'linux' && ((capability === 'unix-socket' && detail !== 'no-ssh-agent') || detail === 'child-output')
  );
}

/** Moves to a profile of rw's naming, which keeps all that the other system allowed. */
function startProfile({ layers, own, profile }: CodexConfig, grant: Grant): void {
  const set = (key: string[], value: unknown): void => void grant.changes.push({ key, set: value });
  if (own.get('sandbox_mode') !== undefined) set(['sandbox_mode'], undefined);
  set(['default_permissions'], OWN_PROFILE);
  set(['permissions', OWN_PROFILE, 'extends'], ':workspace');
  if (profile === undefined) {
    for (const path of [layers.get(TABLE, 'writable_roots')].flat())
      if (typeof path === 'string') set(['permissions', OWN_PROFILE, 'filesystem', path], 'write');
    if (layers.get(TABLE, 'network_access') === true) set(['permissions', OWN_PROFILE, 'network', 'enabled'], true);
  }
  grant.remarks.push(
    `A profile takes the place of sandbox_mode and [${TABLE}], and keeps what those allowed. Starting Codex with --sandbox overrides it.`,
  );
}

function gitRules({ project, commonDir = join(project, '.git') }: Situation): [key: string[], access: string][] {
  const rules = Object.entries({ '': 'write', '/hooks': 'read', '/config': 'read' });
  return rules.map(([below, access]) => [
    commonDir === join(project, '.git') ? [':workspace_roots', `.git${below}`] : [commonDir + below],
    access,
  ]);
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
  const custom = config.profile?.startsWith(':') ? undefined : config.profile;
  const hasProxy = custom !== undefined && Boolean(layers.get('features', 'network_proxy'));
  const isHost = ({ capability, resource }: Need): boolean =>
    (wantsHostsOnly || hasProxy) && capability === 'network' && !isLoopback(resource);
  const usesProfile =
    config.profile !== undefined || needs.some((need) => need.capability === 'git-write' || isHost(need));
  const profile = ['permissions', custom ?? OWN_PROFILE];
  const set = (key: string[], value: unknown): void => void grant.changes.push({ key, set: value });

  for (const need of needs) {
    if (need.detail === 'read-only') {
      grant.steps.push(
        config.profile ? 'set default_permissions = ":workspace"' : 'set sandbox_mode = "workspace-write"',
      );
      if (!usesProfile) set(['sandbox_mode'], 'workspace-write');
    } else if (need.capability === 'git-write') {
      if (/\/(config|config\.lock|hooks)(\/|$)/.test(need.resource?.replace(/.*\.git\b/, '') ?? '')) {
        refuseNeed(grant, need, "git's hooks and configuration run outside the sandbox");
        continue;
      }
      for (const [key, access] of gitRules(situation)) set([...profile, 'filesystem', ...key], access);
      grant.steps.push(
        `use a permission profile that makes .git writable, but for its hooks and configuration, ${scope}`,
      );
      grant.remarks.push(OPENS_GIT);
    } else if (isHost(need)) {
      const host = valueFor(grant, need, needs);
      if (host === undefined) continue;
      set(['features', 'network_proxy'], true);
      set([...profile, 'network', 'enabled'], true);
      set([...profile, 'network', 'domains', host], 'allow');
      grant.steps.push(`set "${host}" = "allow" in ${profile.join('.')}.network.domains`);
      grant.remarks.push(
        "Codex's proxy is experimental. Behind it a push to any other host ends with no output, and is not queued.",
      );
    } else if (needsSockets(need, situation.platform) && !hasProxy) {
      const key = usesProfile ? [...profile, 'network', 'enabled'] : [TABLE, 'network_access'];
      addPermission(grant, need, needs, { key, opens: `the whole network, ${scope}` });
      if (need.capability !== 'network' || need.resource === null || isLoopback(need.resource)) continue;
      grant.steps.push('or allow only the host, with rw grant --hosts-only');
      grant.remarks.push('To allow only the hosts that were denied, run rw grant --hosts-only.');
    } else if (need.capability === 'write') {
      const path = valueFor(grant, need, needs);
      if (path === undefined) continue;
      // A list in the project's file replaces the user's.
      const roots = [...[layers.get(TABLE, 'writable_roots')].flat().filter((root) => typeof root === 'string'), path];
      if (usesProfile) set([...profile, 'filesystem', path], 'write');
      else grant.changes.push(...roots.map((value) => ({ key: [TABLE, 'writable_roots'], value })));
      grant.steps.push(
        usesProfile
          ? `make ${showPath(path)} "write" in ${profile.join('.')}.filesystem`
          : `add ${showPath(path)} to ${TABLE}.writable_roots`,
      );
    } else refuseNeed(grant, need, 'Codex has no setting for it');
  }
  if (grant.steps.length === 0) return grant;
  const later = grant.changes.splice(0);
  if (usesProfile && !custom) startProfile(config, grant);
  grant.changes.push(...later);
  if (config.mode === 'read-only')
    grant.remarks.push(`The sandbox is read-only now. This makes the project's files writable too, ${scope}.`);
  if (config.mode === 'read-only' && !usesProfile) set(['sandbox_mode'], 'workspace-write');
  if (!isForProject)
    grant.remarks.push(
      "Codex reads a project's own settings only where you trust it. Trust this one in Codex first, to keep the change to it.",
    );
  return grant;
}
