import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../../base/errors.js';
import { integrityOf } from '../../../base/hash.js';
import { listFolder } from '../../../gate/look.js';
import { withScratch } from '../../../gate/scratch.js';
import { exec, execInForeground } from '../../../gate/unguarded.js';
import { publicUrl } from '../../../git/url.js';
import type { Command } from '../../../process/launch.js';
import type { Draft } from '../../../queue/entry.js';
import { wordEnding } from '../../../reasons/failures.js';
import { query, readNpmConfig, type Json } from '../../../tools/npm/query.js';
import { publishSettings, registryFor } from '../../../tools/npm/registries.js';
import { hasOption, isDryRun, positions } from '../../../tools/npm/verbs.js';
import type { PublishEntry } from '../entry.js';
import { readTarballManifest } from '../tarball.js';
import { accessLevel } from './options.js';

type Packed = Draft<PublishEntry>;

/** `npm publish` runs this script and `npm pack` does not. For when npm's own attempt was never made. */
export async function runPrepublishOnly({ program, args, env }: Command): Promise<void> {
  const [verb, spec] = positions(args);
  const folder = spec === undefined ? '.' : (args[spec] ?? '');
  if (args.includes('--ignore-scripts') || !listFolder(folder).includes('package.json')) return;
  const options = args.filter((_, index) => index !== verb && index !== spec);
  const problem = await execInForeground([program, 'run', 'prepublishOnly', '--if-present', ...options], {
    cwd: folder,
    env,
  });
  if (problem) throw new UserError(`the prepublishOnly script ${wordEnding(problem)}`);
}

async function describe(file: string, config: Json, args: readonly string[]): Promise<Packed | undefined> {
  const manifest = await readTarballManifest(file);
  if (manifest.private) return undefined;
  const settings = publishSettings(manifest, config, args);
  if (settings['dry-run'] === true) throw new UserError('a dry run is never queued');
  if (settings.provenance || settings['provenance-file'])
    throw new UserError('provenance can only be made where the package is built');
  const name = String(manifest.name);
  const tarball = readFileSync(file);
  // npm checks a prerelease or an older version only when no tag was chosen, so its default must not become a choice.
  const isTagChosen = settings.tag !== 'latest' || hasOption(args, 'tag');
  return {
    kind: 'publish',
    name,
    packageVersion: String(manifest.version),
    registry: publicUrl(registryFor(name, settings) ?? '', '/'),
    tag: isTagChosen && settings.tag !== undefined ? String(settings.tag) : null,
    access: accessLevel(settings.access),
    integrity: integrityOf(tarball),
    attachment: tarball,
  };
}

/** Packs what this `npm publish` would have sent. The package's scripts run here, inside the sandbox. */
export async function packForLater(command: Command): Promise<Packed[]> {
  const { program, args, env } = command;
  if (isDryRun(command)) throw new UserError('a dry run is never queued');
  const starter = { execute: exec, env };
  const config = await readNpmConfig(program, args, starter);
  return withScratch(async (folder) => {
    const packArgs = args.map((arg, index) => (index === positions(args)[0] ? 'pack' : arg));
    const place = [`--pack-destination=${folder}`, `--cache=${join(folder, 'cache')}`];
    if (!(await query([program, ...place, ...packArgs], starter)).ok) throw new UserError('npm pack failed');
    const files = listFolder(folder).filter((name) => name.endsWith('.tgz'));
    const packed = await Promise.all(files.map((name) => describe(join(folder, name), config, args)));
    const publishable = packed.flatMap((one) => one ?? []);
    if (publishable.length === 0) throw new UserError('the package is marked private');
    return publishable;
  });
}
