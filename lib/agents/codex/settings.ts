import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { asTable, asText } from '../hook-format.js';
import { Layers } from '../read-settings.js';
import type { Situation } from '../types.js';

export const codexHome = (env: NodeJS.ProcessEnv): string => resolve(env.CODEX_HOME || join(homedir(), '.codex'));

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
  userFile: string;
  /** Set where profiles are in force. The built-in ones start with a colon. */
  profile: string | undefined;
  mode: string | undefined;
}

/** `isAhead` reads them as they will be once the user trusts the project, unless they have said that they do not. */
export async function readCodexConfig({ env, project, commonDir }: Situation, isAhead = false): Promise<CodexConfig> {
  const [userFile, projectFile] = [join(codexHome(env), 'config.toml'), '.codex/config.toml'];
  const user = await Layers.read(userFile);
  const trust =
    user.get('projects', project, 'trust_level') ?? user.get('projects', dirname(commonDir ?? '/'), 'trust_level');
  const isTrusted = trust === 'trusted';
  const isForProject = isTrusted || (isAhead && trust === undefined);
  const own = isForProject ? await Layers.read(join(project, projectFile)) : user;
  const layers = isForProject ? new Layers([...user.tables, ...own.tables]) : user;
  const chooser = (own.get('default_permissions') ?? own.get('sandbox_mode')) ? own : user;
  const profile = asText(chooser.get('default_permissions')) || undefined;
  const mode = profile ? profile.match(/^:(.*)/)?.[1] : asText(chooser.get('sandbox_mode')) || undefined;
  return {
    layers,
    file: isForProject ? projectFile : userFile,
    isTrusted,
    isForProject,
    own,
    user,
    userFile,
    profile,
    mode,
  };
}

/** With these go the projects that the user has trusted in Codex, as it has been started in each. */
export async function writable(situation: Situation): Promise<string[]> {
  const { layers } = await readCodexConfig(situation);
  const opened = layers.tables.flatMap((table) =>
    Object.values(asTable(asTable(table).permissions)).flatMap((profile) =>
      Object.entries(asTable(asTable(profile).filesystem)).flatMap(([path, access]) =>
        access === 'write' ? path : [],
      ),
    ),
  );
  const projects = layers.tables.flatMap((table) => Object.keys(asTable(asTable(table).projects)));
  return [...layers.list('sandbox_workspace_write', 'writable_roots'), ...opened, ...projects];
}

export const hostsWith = ({ layers, profile = '' }: CodexConfig, access: 'allow' | 'deny'): string[] =>
  [
    ...layers.entries('permissions', profile, 'network', 'domains'),
    ...(access === 'deny' ? layers.entries('features', 'network_proxy', 'domains') : []),
  ].flatMap(([host, given]) => (given === access ? host : []));
