import { join } from 'node:path';
import { attempt, EXIT, UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { WRAPPERS_MARK } from '../base/paths.js';
import { quoteForShell } from '../base/text.js';
import { listFolder, realPath } from '../gate/look.js';
import { findTool } from '../gate/programs.js';
import { readSmallText } from '../gate/read.js';
import { remove, TEMPORARY_SUFFIX, writeIfChanged } from '../gate/write.js';
import { findSupervisingShell } from '../probe/shell.js';
import { programsWithCaches } from '../tools/caches/granted.js';
import { findKnownTool, TOOLS } from '../tools/index.js';
import { renderHook } from './templates.js';

/** macOS takes DYLD_* variables away from its own shells, and so from a wrapper. pytest would have kept them, and needs them. */
export function usualTools(platform: NodeJS.Platform): string[] {
  const names = TOOLS.flatMap((tool) => (tool.isWrapped ? tool.names : []));
  return names.filter((name) => platform !== 'darwin' || name !== 'pytest');
}

/** The wrapper that starts the command of `rw run`. */
export const STARTER = '.run';
export const LAUNCHERS = ['rw', 'rw-flush'];
/** A wrapper needs these itself, or would get in the way of every script. */
const NEVER_WRAPPED = [
  ...LAUNCHERS,
  ...'node nodejs sh bash zsh fish dash env cat tee tail grep nice readlink ssh sudo'.split(' '),
];

export function checkWrappable(tool: string): void {
  if (!/^\w[\w.+-]*$/.test(tool))
    throw new UserError(`"${tool}" is not a command name. Give one such as cargo.`, EXIT.usage);
  if (NEVER_WRAPPED.includes(tool)) {
    throw new UserError(`${tool} is never wrapped. To have one run explained, use rw run -- ${tool} …`, EXIT.usage);
  }
  if (!findTool(tool)) throw new UserError(`${tool} is not on the PATH. Install it first.`);
}

const allWrappers = (folder: string): string[] =>
  listFolder(folder).filter((name) => !name.startsWith('.') && !LAUNCHERS.includes(name));

/** Not those whose wrapper only moves their cache. */
export function wrappedTools(folder: string): string[] {
  return allWrappers(folder).filter((name) => !readSmallText(join(realPath(folder), name))?.includes('rw_watches=no'));
}

export { findSupervisingShell };

/**
 * dash drops variables such as npm_config_@scope:registry, whose names it cannot spell. On macOS sh is bash 3.2, which keeps
 * them, and which with --posix would complain of an exported SHELLOPTS and drop it.
 */
const keepingOddNames = (script: string, runnerShell: string): string =>
  runnerShell.endsWith('/bash') ? script.replace('#!/bin/sh', `#!${runnerShell} --posix`) : script;

/** A pattern for `case`, of the command lines that this tool's wrapper leaves alone. */
function onlyReads(name: string): string {
  const own = findKnownTool(name)?.onlyReads?.(name) ?? [];
  return ['--version', '--help', ...own].map((words) => `${quoteForShell(`${words} `)}*`).join(' | ');
}

function writeEach(folder: string, root: string, watched: readonly string[], quiet: readonly string[]): void {
  const shell = findSupervisingShell() ?? '';
  const wrapper = renderHook('wrapper.sh', root).replace('@SHELL@', () => quoteForShell(shell));
  writeIfChanged(join(folder, WRAPPERS_MARK), '');
  for (const name of [...watched, ...quiet]) {
    const script = wrapper
      .replace('@WATCHES@', quiet.includes(name) ? 'no' : 'yes')
      .replace('@ONLY_READS@', () => onlyReads(name));
    // Git has no oddly named variables, and needs dash's speed.
    writeIfChanged(join(folder, name), name === 'git' ? script : keepingOddNames(script, shell), 0o755);
  }
}

interface Choice {
  extra?: readonly string[];
  only?: readonly string[];
  withStarter?: boolean;
}

/** Writes a wrapper for each tool that is installed, and no other, so that `command -v` stays true. */
export function writeWrappers(folder: string, root: string, { extra = [], only, withStarter }: Choice): string[] {
  const present = wrappedTools(folder);
  // An npm script puts a project's own programs on the PATH for a moment; that does not make them installed.
  const path = process.env.PATH?.split(':')
    .filter((entry) => !entry.endsWith('/node_modules/.bin'))
    .join(':');
  const tools = unique(only ?? [...usualTools(process.platform), ...present, ...extra]).filter((tool) =>
    findTool(tool, path),
  );
  const withCaches = only ? [] : (attempt(programsWithCaches) ?? []);
  const quiet = withCaches.filter((tool) => !tools.includes(tool) && findTool(tool, path));
  writeEach(folder, root, withStarter ? [...tools, STARTER] : tools, quiet);
  const wanted = [...tools, ...quiet, ...LAUNCHERS, STARTER, WRAPPERS_MARK];
  for (const name of listFolder(folder))
    if (!wanted.includes(name) && !name.endsWith(TEMPORARY_SUFFIX)) remove(join(folder, name));
  return tools;
}

/** A global upgrade leaves the wrappers as they are. One that finds no part of this package to start runs the real tool. */
export const isOutdated = (folder: string): boolean =>
  readSmallText(join(realPath(folder), 'git'))?.includes('/hooks/runner.sh') === false;

export const OUTDATED = 'those of an earlier release, which only pass commands on';

export function writeLaunchers(folder: string, root: string): void {
  const script = keepingOddNames(renderHook('launch.sh', root), findSupervisingShell() ?? '');
  for (const name of LAUNCHERS) writeIfChanged(join(folder, name), script, 0o755);
}

export const NO_SUPERVISING_SHELL =
  'the wrappers need bash 5 or zsh, and only pass commands on until then: install one, and run rw setup';
