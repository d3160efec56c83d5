// The settings that npm, pnpm, Yarn 1 and Bun all read.

import { INI } from '../../project/formats.js';
import { ask, byDefault, inHome, keysAt, userFile, type Document, type ToolSetting } from '../../project/settings.js';

const NPM_VARIABLE = /^npm_config_/i;

/** npm hands its settings on to what it runs, those of the project's .npmrc too. Under `npx rw` they are not the user's. */
const isHandedOn = (name: string): boolean => name.startsWith('npm_config_') && 'npm_execpath' in process.env;

/** Each variable with this prefix, as a file of one setting. */
export function variablesAsFiles(prefix = NPM_VARIABLE): Document[] {
  return Object.entries(process.env)
    .filter(([name]) => prefix.test(name) && !isHandedOn(name))
    .map(([name, value]) => ({
      source: `$${name}`,
      isUsers: true,
      data: { [name.replace(prefix, '').toLowerCase().replaceAll('_', '-')]: value },
    }));
}

export const fillInVariables = (text: string): string =>
  text.replace(
    /\$\{(\w+)(?::?-([^}]*)|\?)?\}/g,
    (_, name: string, fallback = '') => process.env[name] ?? String(fallback),
  );

export function userRc(path: string): Promise<Document> {
  return userFile(path, { ...INI, parse: (text) => INI.parse(fillInVariables(text)) });
}

export function userNpmrc(): Promise<Document> {
  const name = ['NPM_CONFIG_USERCONFIG', 'npm_config_userconfig'].find((one) => process.env[one] && !isHandedOn(one));
  return userRc(process.env[name ?? ''] ?? inHome('.npmrc'));
}

/** The registries that these files hold a token or a password for. One from a variable may be set for the agent alone. */
export const loginsIn = (files: readonly Document[]): string[] =>
  files.flatMap(({ data }) =>
    keysAt(data)
      .filter((key) => /^\/\/.*:[_-](authToken|auth|password)$/i.test(key))
      .map((key) => `https:${key}`),
  );

/** The environment without anything that would make a package manager answer with a setting in place of its default. */
export function withoutSettings(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !/^(p?npm_config_|yarn_)/i.test(name));
  return { ...Object.fromEntries(kept), npm_config_userconfig: '/dev/null' };
}

export async function npmDefault(): Promise<ToolSetting | undefined> {
  const askFor = (program: string): Promise<string> => ask([program, 'config', 'get', 'registry'], withoutSettings());
  return byDefault('npm', (await askFor('npm')) || (await askFor('pnpm')));
}
