// The manifests of the project that an install is for.

import { dirname, join, relative, resolve } from 'node:path';
import { errorMessage, UserError } from '../../../base/errors.js';
import { unique } from '../../../base/lists.js';
import { lineage } from '../../../base/paths.js';
import { linesOf } from '../../../base/text.js';
import { exists, realPath } from '../../../gate/look.js';
import { inspectingGit } from '../../../git/inspect.js';
import { findRepository } from '../../../git/repository.js';
import type { Command } from '../../../process/launch.js';
import { JSON_FORMAT, YAML, type Format } from '../../project/formats.js';
import { readData, stringsAt } from '../../project/settings.js';
import { LOCKFILE_LIMIT } from '../../project/survey.js';

export interface Project {
  top: string;
  /** By folder, which is empty for the top one. */
  manifests: Map<string, unknown>;
  /** pnpm-workspace.yaml. */
  settings: unknown;
}

export function readFile(folder: string, name: string, format: Format): Promise<unknown> {
  return readData(realPath(join(folder, name)), format, LOCKFILE_LIMIT).catch((error: unknown) => {
    throw new UserError(`cannot use ${name}: ${errorMessage(error)}`);
  });
}

function startFolder({ args }: Command): string {
  const at = args.findIndex((arg) => /^(-C|--prefix|--dir)(=|$)/.test(arg));
  return realPath(resolve(at < 0 ? '.' : (/=(.*)/s.exec(args[at] ?? '')?.[1] ?? args[at + 1] ?? '.')));
}

async function workspacesOf(top: string, patterns: readonly string[]): Promise<string[]> {
  const repository = patterns.length > 0 ? findRepository(top) : undefined;
  if (!repository) return [];
  const list = ['-c', 'core.quotePath=false', 'ls-files', '-co', '--exclude-standard', '--', '*/package.json'];
  const folders = linesOf((await inspectingGit(repository)(list)).stdout).map((file) =>
    relative(top, dirname(join(repository.worktree, file))),
  );
  const { default: picomatch } = await import('picomatch');
  const plain = patterns.map((pattern) => pattern.replace(/^(!?)\.\//, '$1').replace(/\/$/, '')).filter(Boolean);
  const ignore = [...plain.flatMap((one) => (one.startsWith('!') ? one.slice(1) : [])), '**/node_modules/**'];
  const isMember = picomatch(
    plain.filter((one) => !one.startsWith('!')),
    { ignore },
  );
  return unique(folders).filter((folder) => folder !== '' && isMember(folder));
}

async function projectAt(top: string, tool: string): Promise<Project> {
  const manifest = await readFile(top, 'package.json', JSON_FORMAT);
  const settings = tool === 'pnpm' ? await readFile(top, 'pnpm-workspace.yaml', YAML) : undefined;
  const patterns =
    tool === 'pnpm'
      ? stringsAt(settings, 'packages', '*')
      : [...stringsAt(manifest, 'workspaces', '*'), ...stringsAt(manifest, 'workspaces', 'packages', '*')];
  const manifests = new Map([['', manifest]]);
  for (const folder of await workspacesOf(top, patterns))
    manifests.set(folder, await readFile(top, join(folder, 'package.json'), JSON_FORMAT));
  return { top, manifests, settings };
}

/** The nearest folder with a manifest, or the monorepo that has it as a workspace. */
export async function findProject(command: Command): Promise<Project> {
  const start = startFolder(command);
  const marks = ['package.json', ...(command.tool === 'pnpm' ? ['pnpm-workspace.yaml'] : [])];
  const [nearest = start, ...above] = lineage(start).filter((one) => marks.some((name) => exists(join(one, name))));
  for (const top of above) {
    const project = await projectAt(top, command.tool).catch(() => undefined);
    if (project?.manifests.has(relative(top, nearest))) return project;
  }
  return projectAt(nearest, command.tool);
}
