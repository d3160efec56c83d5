import { join } from 'node:path';
import { EXIT, UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { WRAPPERS_MARK } from '../base/paths.js';
import { quoteForShell } from '../base/text.js';
import { findTool } from '../gate/environment.js';
import { isExecutable, listFolder } from '../gate/look.js';
import { runNow } from '../gate/run.js';
import { remove, writeIfChanged } from '../gate/write.js';
import { TOOLS } from '../tools/index.js';
import { renderHook } from './templates.js';

/** macOS takes DYLD_* variables away from its own shells, and so from a wrapper. pytest would have kept them, and needs them. */
export function usualTools(platform: NodeJS.Platform): string[] {
  const names = TOOLS.flatMap((tool) => (tool.isWrapped ? tool.names : []));
  return names.filter((name) => platform !== 'darwin' || name !== 'pytest');
}

const HELPERS = { '.start.cjs': 'start.cjs', '.supervise.sh': 'supervise.sh', '.queues.sh': 'queues.sh' };
export const LAUNCHERS = ['rw', 'rw-flush'];
/** A wrapper needs these itself, or would get in the way of every script. */
const NEVER_WRAPPED = [...LAUNCHERS, ...'node nodejs sh bash zsh fish dash env cat mkfifo rm ssh sudo'.split(' ')];

export function checkWrappable(tool: string): void {
  if (!/^\w[\w.+-]*$/.test(tool))
    throw new UserError(`"${tool}" is not a command name. Give one such as cargo.`, EXIT.usage);
  if (NEVER_WRAPPED.includes(tool)) {
    throw new UserError(`${tool} is never wrapped. To have one run explained, use rw run -- ${tool} …`, EXIT.usage);
  }
  if (!findTool(tool)) throw new UserError(`${tool} is not on the PATH. Install it first.`);
}

export function wrappedTools(folder: string): string[] {
  return listFolder(folder).filter((name) => !name.startsWith('.') && !LAUNCHERS.includes(name));
}

// Succeeds where a script's background command can be given SIGINT back, which dash and bash 3.2 cannot do.
const RESTORES_SIGINT = "exec {fd}>&1; (trap - INT; exec /bin/sh -c 'kill -s INT $$') & wait $!; [ $? = 130 ]";

/** The shell for `hooks/supervise.sh`: only one of the system's, which no sandbox can replace. */
export function findSupervisingShell(platform: NodeJS.Platform): string | undefined {
  const folders = ['/bin', '/usr/bin', '/usr/local/bin', '/run/current-system/sw/bin'];
  const shells = (platform === 'darwin' ? ['zsh'] : ['bash', 'zsh']).flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return shells
    .filter(isExecutable)
    .find((shell) => runNow([shell, '-f', '-c', RESTORES_SIGINT], { env: {}, timeoutMs: 10_000 }).exitCode === 0);
}

/** Writes a wrapper for each tool that is installed, and no other, so that `command -v` stays true. */
export function writeWrappers(
  folder: string,
  root: string,
  { extra = [], only }: { extra?: readonly string[]; only?: readonly string[] },
): string[] {
  const present = wrappedTools(folder);
  // An npm script puts a project's own programs on the PATH for a moment; that does not make them installed.
  const path = process.env.PATH?.split(':')
    .filter((entry) => !entry.endsWith('/node_modules/.bin'))
    .join(':');
  const tools = unique(only ?? [...usualTools(process.platform), ...present, ...extra]).filter((tool) =>
    findTool(tool, path),
  );
  const wrapper = renderHook('wrapper.sh', root).replace('@SHELL@', () =>
    quoteForShell(findSupervisingShell(process.platform) ?? ''),
  );
  // dash drops variables such as npm_config_@scope:registry, whose names it cannot spell. Git has none, and needs the speed.
  const keepingOddNames = isExecutable('/bin/bash') ? wrapper.replace('#!/bin/sh', '#!/bin/bash --posix') : wrapper;
  writeIfChanged(join(folder, WRAPPERS_MARK), '');
  for (const [name, source] of Object.entries(HELPERS)) writeIfChanged(join(folder, name), renderHook(source, root));
  for (const tool of tools) writeIfChanged(join(folder, tool), tool === 'git' ? wrapper : keepingOddNames, 0o755);
  for (const tool of present) if (!tools.includes(tool)) remove(join(folder, tool));
  return tools;
}

export const NO_SUPERVISING_SHELL =
  'the wrappers need bash 5 or zsh, and only pass commands on until then: install one, and run rw setup';
