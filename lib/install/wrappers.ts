import { join } from 'node:path';
import { EXIT, UserError } from '../base/errors.js';
import { isExecutable, listFolder, remove, writeIfChanged } from '../base/files.js';
import { unique } from '../base/lists.js';
import { WRAPPERS_MARK } from '../base/paths.js';
import { findTool } from '../base/which.js';
import { TOOLS } from '../tools/index.js';
import { renderHook } from './templates.js';

const USUAL_TOOLS = TOOLS.flatMap(({ names, isWrapped }) => (isWrapped ? names : []));
export const LAUNCHERS = ['rw', 'rw-flush'];
/** A wrapper needs these itself, or would get in the way of every script. */
const NEVER_WRAPPED = [...LAUNCHERS, ...'node nodejs sh bash zsh fish dash env cat mkfifo script ssh sudo'.split(' ')];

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

/** Writes a wrapper for each tool that is installed, and no other, so that `command -v` stays true. */
export function writeWrappers(folder: string, root: string, extraTools: readonly string[]): string[] {
  const present = wrappedTools(folder);
  // An npm script puts a project's own programs on the PATH for a moment; that does not make them installed.
  const path = process.env.PATH?.split(':')
    .filter((entry) => !entry.endsWith('/node_modules/.bin'))
    .join(':');
  const tools = unique([...USUAL_TOOLS, ...present, ...extraTools]).filter((tool) => findTool(tool, path));
  const wrapper = renderHook('wrapper.sh', root);
  // dash drops variables such as npm_config_@scope:registry, whose names it cannot spell. Git has none, and needs the speed.
  const keepingOddNames = isExecutable('/bin/bash') ? wrapper.replace('#!/bin/sh', '#!/bin/bash --posix') : wrapper;
  writeIfChanged(join(folder, WRAPPERS_MARK), '');
  writeIfChanged(join(folder, '.start.cjs'), renderHook('start.cjs', root));
  for (const tool of tools) writeIfChanged(join(folder, tool), tool === 'git' ? wrapper : keepingOddNames, 0o755);
  for (const tool of present) if (!tools.includes(tool)) remove(join(folder, tool));
  return tools;
}
