// The project's file may have been written by a sandbox, and Codex obeys more of it than permissions: a variable such
// as LD_PRELOAD would run the project's code. So the trial gets a home of its own, in which no project is trusted, and
// only the settings that are about the sandbox.

import { userInfo } from 'node:os';
import type { Trial } from '../../access/types.js';
import { attempt } from '../../base/errors.js';
import type { Layers } from '../../settings/layers.js';
import type { BareSandbox } from '../cures.js';
import type { Situation } from '../types.js';
import { TABLE } from './git-rules.js';
import type { CodexConfig } from './settings.js';

const ABOUT_THE_SANDBOX = [
  ['sandbox_mode'],
  [TABLE],
  ['default_permissions'],
  ['permissions'],
  ['features', 'network_proxy'],
];

/** On one line, as `-c` takes it. */
function asToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(asToml).join(',')}]`;
  if (typeof value !== 'object' || value === null)
    return typeof value === 'string' ? JSON.stringify(value) : String(value);
  return `{${Object.entries(value)
    .map(([name, inner]) => `${JSON.stringify(name)}=${asToml(inner)}`)
    .join(',')}}`;
}

const settingsOf = (layers: Layers): string[] =>
  ABOUT_THE_SANDBOX.filter((key) => layers.get(...key) !== undefined).map(
    (key) => `${key.join('.')}=${asToml(layers.get(...key))}`,
  );

const start = (settings: readonly string[]): string[] => [
  'codex',
  'sandbox',
  ...settings.flatMap((one) => ['-c', one]),
  '--',
];

export function trialOf({ isForProject, own, user, profile, mode = 'workspace-write' }: CodexConfig): Trial {
  // This command takes a profile from the files, and a mode only from its arguments.
  const inMode = profile ? [] : [`sandbox_mode=${asToml(mode)}`];
  return {
    command: start([...(isForProject ? settingsOf(own) : []), ...inMode]),
    control: start([]),
    homeVariable: 'CODEX_HOME',
    proxyVariable: 'CODEX_NETWORK_PROXY_ACTIVE',
    files: { 'config.toml': settingsOf(user).join('\n') },
  };
}

/** Codex runs each command in the account's login shell, which is where it gets the wrappers. */
export function bareSandbox(config: CodexConfig, { project }: Situation): BareSandbox {
  const { command, homeVariable, files } = trialOf(config);
  const shell = attempt(() => userInfo().shell) ?? '/bin/sh';
  return { homeVariable, files, cwd: project, run: (line) => ({ argv: [...command, shell, '-lc', line] }) };
}
