import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { unique } from '../../base/lists.js';
import { listFolder } from '../../gate/look.js';
import { Layers } from '../../settings/layers.js';
import { asTable, asText } from '../hook-format.js';
import type { Situation, Writable } from '../types.js';

export const LOCAL_SETTINGS = '.claude/settings.local.json';

export const claudeHome = (env: NodeJS.ProcessEnv): string =>
  resolve(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));

/** A session in a linked worktree, or in a subfolder, reads the main checkout's local settings too. */
export const mainCheckout = ({ project, commonDir = '' }: Situation): string =>
  basename(commonDir) === '.git' ? dirname(commonDir) : project;

export const userFile = ({ env }: Situation): string => join(claudeHome(env), 'settings.json');

function managedFiles({ platform, env }: Situation): string[] {
  const folder = platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
  const more = listFolder(join(folder, 'managed-settings.d')).filter((name) => name.endsWith('.json'));
  return [
    join(folder, 'managed-settings.json'),
    ...more.sort().map((name) => join(folder, 'managed-settings.d', name)),
    join(claudeHome(env), 'remote-settings.json'),
  ];
}

export interface ClaudeSettings {
  user: Layers;
  project: Layers;
  managed: Layers;
  all: Layers;
}

/** A session that was started in a subfolder reads that one's files. A command may have changed folder since. */
export async function readClaudeSettings(situation: Situation): Promise<ClaudeSettings> {
  const folders = unique([situation.project, situation.folder]);
  const [user, project, managed] = await Promise.all([
    Layers.read(situation, userFile(situation)),
    Layers.read(
      situation,
      ...folders.map((folder) => join(folder, '.claude/settings.json')),
      ...unique([...folders, mainCheckout(situation)]).map((folder) => join(folder, LOCAL_SETTINGS)),
    ),
    Layers.read(situation, ...managedFiles(situation)),
  ]);
  return { user, project, managed, all: Layers.of(user, project, managed) };
}

export const readLayers = async (situation: Situation): Promise<Layers> => (await readClaudeSettings(situation)).all;

export const STRICT = ['sandbox', 'network', 'strictAllowlist'];
export const MANAGED_HOSTS_ONLY = ['sandbox', 'network', 'allowManagedDomainsOnly'];

/** Whether a host that is not allowed is refused without a question. A project's files cannot say so. */
export const asksAboutNoHost = ({ user, managed }: ClaudeSettings): boolean =>
  Layers.of(user, managed).get(...STRICT) === true || managed.get(...MANAGED_HOSTS_ONLY) === true;

export const hostsOf = (settings: Layers, list: string, rules: string): string[] => [
  ...settings.list('sandbox', 'network', list),
  ...settings.list('permissions', rules).flatMap((rule) => /^WebFetch\(domain:(.*)\)$/.exec(rule)?.[1] ?? []),
];

/** The paths of `filesystem.allow`, `deny` or `ask`. With `access`, a rule of the last two leaves reading alone. */
export function pathsOfRules(settings: Layers, name: string, isAboutReading = false): string[] {
  return settings
    .entries('sandbox', 'filesystem', name)
    .flatMap(([, rule]) =>
      typeof rule === 'string' ? rule : isAboutReading && asTable(rule).access ? [] : asTable(rule).path,
    )
    .map(asText)
    .filter(Boolean);
}

/** The hosts of `network.deny` or `network.ask`. A rule that names only some requests counts for its whole host. */
export function hostsOfRules(settings: Layers, name: string): string[] {
  const rules = settings.entries('sandbox', 'network', name).map(([, rule]) => rule);
  return rules
    .flatMap((rule) => (typeof rule === 'string' ? rule : asTable(rule).domain))
    .map((host) => asText(host) || '*');
}

export async function writable(situation: Situation): Promise<Writable> {
  const settings = await readLayers(situation);
  const edits = settings
    .list('permissions', 'allow')
    .flatMap((rule) => /^Edit\((?:\/(\/.*)|(~\/.*))\)$/.exec(rule)?.slice(1).join('') ?? []);
  const paths = [
    ...settings.list('sandbox', 'filesystem', 'allowWrite'),
    ...pathsOfRules(settings, 'allow'),
    ...settings.list('permissions', 'additionalDirectories'),
    ...edits,
  ];
  return { paths, fault: settings.fault };
}
