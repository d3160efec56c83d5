import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { unique } from '../../base/lists.js';
import { Layers } from '../../settings/layers.js';
import { asTable, asText } from '../hook-format.js';
import type { Situation, Writable } from '../types.js';

export const codexHome = (env: NodeJS.ProcessEnv): string => resolve(env.CODEX_HOME || join(homedir(), '.codex'));

const SYSTEM = '/etc/codex';

/** Codex has two systems of settings: `sandbox_mode` with its table, and permission profiles, which switch the first off. */
export interface CodexConfig {
  layers: Layers;
  /** The project's own file where Codex reads one, which it does only in a project that the user trusts. */
  file: string;
  isTrusted: boolean;
  isForProject: boolean;
  /** The settings of that file alone. */
  own: Layers;
  user: Layers;
  /** An administrator's limits, which no other file overrides. */
  required: Layers;
  /** Set where profiles are in force. The built-in ones start with a colon. */
  profile: string | undefined;
  mode: string | undefined;
}

/** `isAhead` reads them as they will be once the user trusts the project, unless they have said that they do not. */
export async function readCodexConfig(situation: Situation, isAhead = false): Promise<CodexConfig> {
  const { env, project, commonDir } = situation;
  const [userFile, projectFile] = [join(codexHome(env), 'config.toml'), join(project, '.codex/config.toml')];
  const read = (file: string): Promise<Layers> => Layers.read(situation, file);
  const user = await read(userFile);
  const trust =
    user.get('projects', project, 'trust_level') ?? user.get('projects', dirname(commonDir ?? '/'), 'trust_level');
  const isTrusted = trust === 'trusted';
  const isForProject = projectFile !== userFile && (isTrusted || (isAhead && trust === undefined));
  const own = isForProject ? await read(projectFile) : user;
  const files = [
    await read(`${SYSTEM}/config.toml`),
    ...unique([user, own]),
    await read(`${SYSTEM}/managed_config.toml`),
  ];
  const chooser = files.findLast((one) => one.get('default_permissions') ?? one.get('sandbox_mode'));
  const profile = asText(chooser?.get('default_permissions')) || undefined;
  const mode = profile ? profile.match(/^:(.*)/)?.[1] : asText(chooser?.get('sandbox_mode')) || undefined;
  return {
    layers: Layers.of(...files),
    file: isForProject ? projectFile : userFile,
    required: await read(`${SYSTEM}/requirements.toml`),
    ...{ isTrusted, isForProject, own, user, profile, mode },
  };
}

/** With these go the projects that the user has trusted in Codex, as it has been started in each. */
export async function writable(situation: Situation): Promise<Writable> {
  const { layers } = await readCodexConfig(situation);
  const opened = layers
    .entries('permissions')
    .flatMap(([, profile]) => Object.entries(asTable(asTable(profile).filesystem)))
    .flatMap(([path, access]) => (access === 'write' ? path : []));
  const projects = layers.entries('projects').map(([path]) => path);
  const paths = [...layers.list('sandbox_workspace_write', 'writable_roots'), ...opened, ...projects];
  return { paths, fault: layers.fault };
}

/** The profile in force, after those that it extends. */
export function profilesOf({ layers, profile }: CodexConfig): string[] {
  const chain = new Set(profile === undefined ? [] : [profile]);
  for (const name of chain) chain.add(asText(layers.get('permissions', name, 'extends')) || name);
  return [...chain].reverse();
}

export const PROXY = ['features', 'network_proxy'];
export const MANAGED_NETWORK = 'experimental_network';

export function hostsWith(config: CodexConfig, access: 'allow' | 'deny'): string[] {
  const { layers, required } = config;
  const rules = new Map([
    ...profilesOf(config).flatMap((name) => layers.entries('permissions', name, 'network', 'domains')),
    ...layers.entries(...PROXY, 'domains'),
    ...required.entries(MANAGED_NETWORK, 'domains'),
  ]);
  const listed = required.list(MANAGED_NETWORK, access === 'allow' ? 'allowed_domains' : 'denied_domains');
  // For Codex, `**.example.test` includes `example.test` itself.
  return [...[...rules].flatMap(([host, given]) => (given === access ? host : [])), ...listed].flatMap((host) =>
    unique([host, host.replace(/^\*\*\./, '')]),
  );
}
