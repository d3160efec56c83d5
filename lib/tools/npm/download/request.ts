// In the sandbox: what a blocked install needs, as data.

import { UserError } from '../../../base/errors.js';
import { unique } from '../../../base/lists.js';
import type { Starter } from '../../../gate/run.js';
import type { Command } from '../../../process/launch.js';
import { PACKAGE_LIMIT, type Download, type Wanted } from '../../download.js';
import { query, readNpmConfig } from '../query.js';
import { usableStore } from './lend.js';
import { distinct, isForThisMachine, lockfileOf, packageOf, specsAt, wordSource, type Spec } from './lockfiles.js';
import { isName, isVersion, wantedOf } from './names.js';
import { readNeeds } from './needs.js';
import type { Project } from './project.js';
import { configured } from './registries.js';

const LEFT_OUT_KEPT = 100;

function overridesOf({ manifests, settings }: Project): Spec[] {
  const top = manifests.get('');
  return [...specsAt(top, 'overrides'), ...specsAt(top, 'pnpm', 'overrides'), ...specsAt(settings, 'overrides')].filter(
    ([key, spec]) => spec !== '-' && wantedOf(key, spec),
  );
}

/** The project's tree may settle on another version than rw's own did. The error then names it, for the next download. */
function missedIn(output: string): Spec[] {
  const [, name = '', file = ''] = /\/((?:@[\w.~-]+\/)?[\w.~-]+)\/-\/([\w.+~-]+)\.tgz/.exec(output) ?? [];
  const version = file.slice((name.split('/').pop() ?? '').length + 1);
  return isName(name) && isVersion(version) ? [[name, version]] : [];
}

async function registriesFor(command: Command, starter: Starter): Promise<Record<string, string>> {
  const config = await readNpmConfig(command.program, command.args, starter);
  // Any scope may be that of a dependency's dependency.
  const scopes = unique(['', ...Object.keys(config).map((key) => /^(@[^:]+):registry$/.exec(key)?.[1] ?? '')]);
  return Object.fromEntries(
    scopes.flatMap((scope) => {
      const url = configured(config, scope);
      return url ? [[scope, url]] : [];
    }),
  );
}

async function pnpmMajor(command: Command, starter: Starter): Promise<number> {
  if (!(await usableStore(command))) throw new UserError("pnpm uses another store here than the user's own");
  const major = Number.parseInt((await query([command.program, '--version'], starter)).stdout);
  if (!(major >= 9)) throw new UserError('rw downloads for pnpm 9 and later');
  return major;
}

export async function request(
  command: Command,
  output: string,
  starter: Starter,
): Promise<{ folder: string; download: Download }> {
  const { tool } = command;
  const { project, lock, unlocked: asked } = await readNeeds(command);
  const locked = lockfileOf(tool)
    .packages(lock)
    .filter((one) => tool === 'pnpm' || isForThisMachine(one));
  const isLocked = ([name, version]: Spec): boolean =>
    locked.some((one) => one.name === name && one.version === version);
  const specs =
    asked.flat().length > 0 ? [...asked, overridesOf(project), missedIn(output).filter((one) => !isLocked(one))] : [];
  const wanted = specs
    .map((some) => some.flatMap((one): Wanted | [] => wantedOf(...one) ?? []))
    .filter((some) => some.length > 0);
  const [registries, major] = await Promise.all([
    registriesFor(command, starter),
    tool === 'pnpm' ? pnpmMajor(command, starter) : undefined,
  ]);
  const found = locked.map((one) => packageOf(one, registries));
  const packages = distinct(found.filter((one) => typeof one !== 'string'));
  const leftOut = unique([
    ...specs.flat().flatMap(([key, spec]) => (wantedOf(key, spec) ? [] : wordSource(key, spec))),
    ...found.filter((one) => typeof one === 'string'),
  ]).slice(0, LEFT_OUT_KEPT);
  const amount = packages.length + wanted.flat().length;
  if (amount > PACKAGE_LIMIT)
    throw new UserError(`it needs ${amount} packages, and rw downloads at most ${PACKAGE_LIMIT}`);
  if (amount === 0)
    throw new UserError(
      `it needs nothing from a registry${leftOut[0] ? `, and rw does not download ${JSON.stringify(leftOut[0])}` : ''}`,
    );
  return { folder: project.top, download: { tool, major, registries, packages, wanted, leftOut } };
}
