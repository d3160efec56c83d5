import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, errorMessage } from '../base/errors.js';
import { exec } from '../base/exec.js';
import { readPlainFile } from '../base/files.js';
import { runInForeground } from '../base/foreground.js';
import { integrityOf } from '../base/hash.js';
import { requireTool } from '../git/inspect.js';
import { readTarballManifest } from '../npm/tarball.js';
import type { Item, PublishEntry } from '../queue/entry.js';
import { tarballOf } from '../queue/places.js';
import type { Workspace } from './workspace.js';

const TARBALL_LIMIT = 2 ** 30;

/** Something that may be started once the user has said yes. */
export interface Action {
  isAlreadyDone?(): Promise<boolean>;
  /** Resolves to what went wrong, or to null. */
  perform(): Promise<string | null>;
}

/** Copies the tarball out of the workspace and checks the copy. Resolves to a reason where it is not what was queued. */
export async function preparePublish(
  { scratch, env: outside }: Workspace,
  { entry, file }: Item<PublishEntry>,
): Promise<Action | string> {
  const bytes = attempt(() => readPlainFile(tarballOf(file), TARBALL_LIMIT));
  if (!bytes) return 'its tarball is missing, or is not a plain file';
  if (integrityOf(bytes) !== entry.integrity) return 'its tarball has changed since it was packed';
  const cwd = mkdtempSync(join(scratch, 'publish-'));
  const copy = join(cwd, 'package.tgz');
  writeFileSync(copy, bytes);
  // With a package.json here, npm looks in no folder above for a project and its .npmrc.
  writeFileSync(join(cwd, 'package.json'), '{}');
  const manifest = await readTarballManifest(copy).catch(errorMessage);
  if (typeof manifest === 'string') return manifest;
  if (manifest.name !== entry.name || manifest.version !== entry.packageVersion)
    return 'its tarball holds another package';

  const env = { ...outside, npm_config_local_prefix: undefined, RW_DISABLE: '1' };
  const npm = requireTool('npm', env);
  const scope = entry.name.startsWith('@') ? [`${entry.name.split('/')[0]}:`] : [];
  const options = ['', ...scope].map((prefix) => `--${prefix}registry=${entry.registry}`);
  // Older versions of npm let publishConfig beat an option, and would go to a registry that was not shown.
  const disagrees = Object.entries(manifest.publishConfig ?? {}).some(
    ([key, url]) => key.endsWith('registry') && url !== entry.registry,
  );
  if (disagrees && Number.parseInt((await exec([npm, '--version'], { cwd, env })).stdout) < 11) {
    return 'its publishConfig names another registry, which only npm 11 or later can override';
  }
  return {
    async isAlreadyDone() {
      const view = [
        'view',
        `${entry.name}@${entry.packageVersion}`,
        'dist.integrity',
        '--prefer-online',
        '--fetch-retries=0',
      ];
      return (await exec([npm, ...view, ...options], { cwd, env })).stdout.trim() === entry.integrity;
    },
    async perform() {
      const choices = [
        ...(entry.tag ? [`--tag=${entry.tag}`] : []),
        ...(entry.access ? [`--access=${entry.access}`] : []),
      ];
      const problem = await runInForeground(
        [npm, 'publish', copy, '--ignore-scripts', '--no-dry-run', ...options, ...choices],
        { cwd, env },
      );
      return problem && `npm publish ${problem}`;
    },
  };
}
