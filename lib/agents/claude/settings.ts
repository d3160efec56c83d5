import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { unique } from '../../base/lists.js';
import { listFolder } from '../../gate/look.js';
import { asTable, asText } from '../hook-format.js';
import { Layers } from '../read-settings.js';
import type { Situation } from '../types.js';

export const LOCAL_SETTINGS = '.claude/settings.local.json';

/** A session in a linked worktree reads the main checkout's local settings too. */
export const mainCheckout = ({ project, commonDir = '' }: Situation): string =>
  basename(commonDir) === '.git' ? dirname(commonDir) : project;

const userFile = ({ env }: Situation): string =>
  join(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json');

function managedFiles({ platform }: Situation): string[] {
  const folder = platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
  const more = listFolder(join(folder, 'managed-settings.d')).filter((name) => name.endsWith('.json'));
  return [
    join(folder, 'managed-settings.json'),
    ...more.sort().map((name) => join(folder, 'managed-settings.d', name)),
  ];
}

export function readLayers(situation: Situation): Promise<Layers> {
  const { project } = situation;
  return Layers.read(
    userFile(situation),
    join(project, '.claude/settings.json'),
    ...unique([project, mainCheckout(situation)]).map((folder) => join(folder, LOCAL_SETTINGS)),
    ...managedFiles(situation),
  );
}

/** Whether a host that is not allowed is refused without a question. A project's files cannot say so. */
export async function asksAboutNoHost(situation: Situation): Promise<boolean> {
  const managed = await Layers.read(...managedFiles(situation));
  const strict = await Layers.read(userFile(situation), ...managedFiles(situation));
  return (
    strict.get('sandbox', 'network', 'strictAllowlist') === true ||
    managed.get('sandbox', 'network', 'allowManagedDomainsOnly') === true
  );
}

/** The hosts of `network.deny` or `network.ask`. A rule that names only some requests counts for its whole host. */
export function hostsOfRules(settings: Layers, name: string): string[] {
  const rules = settings.entries('sandbox', 'network', name).map(([, rule]) => rule);
  return rules
    .flatMap((rule) => (typeof rule === 'string' ? rule : asTable(rule).domain))
    .map((host) => asText(host) || '*');
}

/** The keys of `sandbox.network` that rw reads, or knows to refuse no host. */
export const NETWORK_KEYS = [
  ...['allowedDomains', 'deniedDomains', 'allow', 'ask', 'deny', 'strictAllowlist', 'allowManagedDomainsOnly'],
  ...['covers', 'trustGitOverSsh', 'tlsTerminate'],
  ...['allowUnixSockets', 'allowAllUnixSockets', 'allowLocalBinding', 'allowLocalPorts', 'allowMachLookup'],
];

export async function writable(situation: Situation): Promise<string[]> {
  const settings = await readLayers(situation);
  const edits = settings
    .list('permissions', 'allow')
    .flatMap((rule) => /^Edit\((?:\/(\/.*)|(~\/.*))\)$/.exec(rule)?.slice(1).join('') ?? []);
  return [
    ...settings.list('sandbox', 'filesystem', 'allowWrite'),
    ...settings.list('permissions', 'additionalDirectories'),
    ...edits,
  ];
}
