// What an install has to ask a registry about, as no lockfile settles it.

import { join } from 'node:path';
import { exists } from '../../../gate/look.js';
import type { Command } from '../../../process/launch.js';
import { stringsAt } from '../../project/settings.js';
import { operandsOf } from '../verbs.js';
import { dependenciesOf, lockfileOf, type Spec } from './lockfiles.js';
import { splitSpec } from './names.js';
import { findProject, readFile, type Project } from './project.js';

function fromCatalog({ settings }: Project, [key, spec, isOptional]: Spec): Spec {
  const name = /^catalog:(.*)/.exec(spec)?.[1];
  if (name === undefined) return [key, spec, isOptional];
  const found = [...stringsAt(settings, 'catalogs', name || 'default', key), ...stringsAt(settings, 'catalog', key)];
  return [key, found[0] ?? spec, isOptional];
}

/** For each manifest, what the lockfile does not settle. A catalog's range may have changed since. */
function unlocked(project: Project, tool: string, lock: unknown): Spec[][] {
  const { manifests } = project;
  const own = new Set([...manifests].slice(1).flatMap(([, manifest]) => stringsAt(manifest, 'name')));
  const lockedCatalog = (key: string): string[] => stringsAt(lock, 'catalogs', '*', key, 'specifier');
  return [...manifests].map(([folder, manifest]) =>
    dependenciesOf(manifest)
      .filter(([key, spec]) => !spec.startsWith('workspace:') && !(tool === 'npm' && own.has(key)))
      .map((one) => fromCatalog(project, one))
      .filter(([key, spec]) => {
        const was = String(lockfileOf(tool).specOf(lock, folder, key));
        return was.startsWith('catalog:') ? !lockedCatalog(key).includes(spec) : was !== spec;
      }),
  );
}

/** `unlocked` has a list for each manifest, and one for the command line. */
export async function readNeeds(command: Command): Promise<{ project: Project; lock: unknown; unlocked: Spec[][] }> {
  const project = await findProject(command);
  const { files, format } = lockfileOf(command.tool);
  const file = files.find((name) => exists(join(project.top, name)));
  const lock = file && (await readFile(project.top, file, format));
  const isOptional = command.args.some((arg) => /^(-[A-Za-z]*O[A-Za-z]*|--save-optional)$/.test(arg));
  const typed = operandsOf(command)
    .slice(1)
    .map((word): Spec => [...splitSpec(word), isOptional]);
  return { project, lock, unlocked: [...unlocked(project, command.tool, lock), typed] };
}
