import { join } from 'node:path';
import {
  allowedByKeys,
  byKeys,
  changeByKey,
  fullPath,
  ON_DENY_LIST,
  onlyForEveryProject,
  PRIVATE_LOOPBACK,
} from '../../access/keys.js';
import { covers, isLoopback, listsHost } from '../../access/match.js';
import type { Access, Choices } from '../../access/types.js';
import { abbreviateHome, isWithin } from '../../base/paths.js';
import { exists } from '../../gate/look.js';
import { Layers } from '../../settings/layers.js';
import type { Policy } from '../cures.js';
import type { Situation } from '../types.js';
import {
  hostsOf,
  hostsOfRules,
  LOCAL_SETTINGS,
  mainCheckout,
  MANAGED_HOSTS_ONLY,
  pathsOfRules,
  STRICT,
  userFile,
  type ClaudeSettings,
} from './settings.js';

const KEYS = {
  host: ['sandbox', 'network', 'allowedDomains'],
  ports: ['sandbox', 'network', 'allowLocalBinding'],
  write: ['sandbox', 'filesystem', 'allowWrite'],
  read: ['sandbox', 'filesystem', 'allowRead'],
};
type Kind = keyof typeof KEYS;

const UNSANDBOXED = ['sandbox', 'allowUnsandboxedCommands'];
const DENY_READ = ['sandbox', 'filesystem', 'denyRead'];
const MANAGED_READS_ONLY = ['sandbox', 'filesystem', 'allowManagedReadPathsOnly'];
const MAC_PROFILE = '/Library/Managed Preferences/com.anthropic.claudecode.plist';

export const deniedHosts = (settings: Layers): string[] => [
  ...hostsOf(settings, 'deniedDomains', 'deny'),
  ...hostsOfRules(settings, 'deny'),
];

const placeIf = (settings: Layers, key: string[], value: boolean): string | undefined =>
  settings.get(...key) === value ? settings.placeOf(...key) : undefined;

/** The settings that make Claude Code pass over the project's files for this kind, and over the user's. */
function locksOn(kind: Kind, { user, managed }: ClaudeSettings): { project?: string; user?: string } {
  const hostsAreManaged = placeIf(managed, MANAGED_HOSTS_ONLY, true);
  const onUser =
    kind === 'host' ? hostsAreManaged : kind === 'read' ? placeIf(managed, MANAGED_READS_ONLY, true) : undefined;
  const strict = kind === 'host' ? placeIf(Layers.of(user, managed), STRICT, true) : undefined;
  const denies = kind === 'read' && managed.get(...DENY_READ) ? managed.placeOf(...DENY_READ) : undefined;
  return {
    user: onUser,
    project: onUser ?? hostsAreManaged ?? placeIf(managed, UNSANDBOXED, false) ?? strict ?? denies,
  };
}

function allowedOfKind(kind: Kind, settings: ClaudeSettings): Access[] {
  const locks = locksOn(kind, settings);
  const obeyed = Layers.of(
    ...(['user', 'project'] as const).flatMap((one) => (locks[one] ? [] : settings[one])),
    settings.managed,
  );
  if (kind === 'host') return hostsOf(obeyed, 'allowedDomains', 'allow').map((value) => ({ kind, value }));
  const more = kind === 'write' ? pathsOfRules(obeyed, 'allow') : [];
  return [...allowedByKeys(obeyed, { [kind]: KEYS[kind] }), ...more.map((path) => ({ kind, value: fullPath(path) }))];
}

/** Up to its first wildcard, a pattern names a folder. */
function liesUnder(path: string, patterns: readonly string[]): boolean {
  const folders = patterns
    .map((one) => one.replace(/^\/\//, '/').replace(/\/\*+$/, ''))
    .filter((one) => !one.includes('*'));
  return folders.map(fullPath).some((folder) => folder.startsWith('/') && isWithin(path, folder));
}

export function policyOf(settings: ClaudeSettings, situation: Situation, { everyProject }: Choices): Policy {
  const { all } = settings;
  const isMac = situation.platform === 'darwin';
  const allowed = (Object.keys(KEYS) as Kind[]).flatMap((kind) => allowedOfKind(kind, settings));
  const servesEveryProject = ({ kind }: Access): boolean => locksOn(kind as Kind, settings).project !== undefined;
  const unreadable = [
    ...all.list(...DENY_READ),
    ...['deny', 'ask'].flatMap((name) => pathsOfRules(all, name, true)),
    ...all.list('permissions', 'deny').flatMap((rule) => /^Read\(((?:\/\/|~\/).*)\)$/.exec(rule)?.[1] ?? []),
  ];
  const unwritable = [...all.list('sandbox', 'filesystem', 'denyWrite'), ...pathsOfRules(all, 'deny')];

  function whyNot({ kind, value = '' }: Access): string | undefined {
    if (kind === 'write' && liesUnder(value, unwritable)) return ON_DENY_LIST;
    const locks = locksOn(kind as Kind, settings);
    if (locks.user) return `under ${locks.user}, only an administrator can allow it`;
    return locks.project && !everyProject
      ? onlyForEveryProject(`under ${locks.project}, it ignores a project's settings for that`)
      : undefined;
  }

  return {
    allowed,
    opens(narrowest, { capability, resource, detail }) {
      // On Linux each command has a loopback of its own to listen on.
      if (!isMac && capability === 'listen') return undefined;
      if (capability === 'network') {
        if (!isMac && isLoopback(resource)) return PRIVATE_LOOPBACK;
        if (isMac && detail === 'ssh') return 'on macOS, ssh does not get through its proxy';
        if (listsHost(deniedHosts(all), resource ?? '')) return ON_DENY_LIST;
      }
      const access = byKeys(KEYS, narrowest);
      return typeof access === 'string' || covers(allowed, access) ? access : (whyNot(access) ?? access);
    },
    changesFor: (accesses) =>
      accesses.map((access) => {
        const file = servesEveryProject(access) ? userFile(situation) : join(mainCheckout(situation), LOCAL_SETTINGS);
        return changeByKey(file, KEYS, access, abbreviateHome);
      }),
    remarksOn: () =>
      isMac && exists(MAC_PROFILE) ? [`rw does not read ${MAC_PROFILE}, which may make Claude Code ignore this.`] : [],
    servesEveryProject,
    hides: (path) => liesUnder(path, unreadable),
    hasProxy: true,
  };
}
