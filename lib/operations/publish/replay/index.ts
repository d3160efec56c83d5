import { join } from 'node:path';
import { swallow } from '../../../base/debug.js';
import { attempt, errorMessage, UserError } from '../../../base/errors.js';
import { integrityOf } from '../../../base/hash.js';
import { count, indent, quoted, shortList } from '../../../base/text.js';
import type { Approval } from '../../../gate/approval.js';
import { approvedEnv } from '../../../gate/environment.js';
import { findApprovedProgram, whyNotFound } from '../../../gate/programs.js';
import { readPlainFile } from '../../../gate/read.js';
import { run, runApprovedInForeground } from '../../../gate/run.js';
import { makeUniqueFolder, writeQuickly } from '../../../gate/write.js';
import { runWithZx } from '../../../gate/zx.js';
import { ATTACHMENT_SIZE_LIMIT } from '../../../queue/entry.js';
import { attachmentOf } from '../../../queue/places.js';
import type { Hold } from '../../../reasons/holds.js';
import type { Workspace } from '../../../workspace/open.js';
import { describeCheckout, isDiscarded } from '../../checkout.js';
import { earlierFromWorktree } from '../../earlier.js';
import { onlyAfterYes, type ReplayContext, type Replayer, type Result } from '../../types.js';
import type { PublishEntry } from '../entry.js';
import { readTarballManifest } from '../tarball.js';
import { scanTarball, type PackedFiles } from './contents.js';

const COPY = 'package.tgz';
const FILES_SHOWN = 20;

/** Runs the user's own npm in a folder of rw's, which holds a checked copy of the tarball. */
interface Staged {
  npm: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  files: PackedFiles;
}

/** Copies the tarball out of the workspace and checks the copy. Throws where it is not what was queued. */
async function stage({ scratch, env: outside }: Workspace, entry: PublishEntry): Promise<Staged> {
  const bytes = attempt(() => readPlainFile(attachmentOf(entry.file), ATTACHMENT_SIZE_LIMIT));
  if (!bytes) throw new UserError('its tarball is missing, or is not a plain file');
  if (integrityOf(bytes) !== entry.integrity) throw new UserError('its tarball has changed since it was packed');
  const cwd = makeUniqueFolder(join(scratch, 'publish-'));
  writeQuickly(join(cwd, COPY), bytes);
  // With a package.json here, npm looks in no folder above for a project and its .npmrc.
  writeQuickly(join(cwd, 'package.json'), '{}');
  const manifest = await readTarballManifest(join(cwd, COPY));
  if (manifest.name !== entry.name || manifest.version !== entry.packageVersion)
    throw new UserError('its tarball holds another package');

  const env = { ...outside, npm_config_local_prefix: undefined };
  const npm = findApprovedProgram('npm');
  if (!npm) throw new UserError(`npm ${whyNotFound('npm')}`);
  // Older versions of npm let publishConfig beat an option, and would go to a registry that was not shown.
  const disagrees = Object.entries(manifest.publishConfig ?? {}).some(
    ([key, url]) => key.endsWith('registry') && url !== entry.registry,
  );
  if (disagrees && Number.parseInt((await run([npm, '--version'], { cwd, env })).stdout) < 11) {
    throw new UserError('its publishConfig names another registry, which only npm 11 or later can override');
  }
  return { npm, cwd, env, files: await scanTarball(join(cwd, COPY)) };
}

async function publish(entry: PublishEntry, approval: Approval, { npm, cwd, ...staged }: Staged): Promise<Result> {
  const env = approvedEnv(approval, staged.env);
  const scope = entry.name.startsWith('@') ? [`${entry.name.split('/')[0]}:`] : [];
  const registry = ['', ...scope].map((prefix) => `--${prefix}registry=${entry.registry}`);
  const view = [
    'view',
    `${entry.name}@${entry.packageVersion}`,
    'dist.integrity',
    '--prefer-online',
    '--fetch-retries=0',
  ];
  const published = await runWithZx(approval, [npm, ...view, ...registry], { cwd, env });
  if (published.stdout.trim() === entry.integrity) {
    return { state: 'done', reason: { code: 'registry-had-it' } };
  }
  const choices = [...(entry.tag ? [`--tag=${entry.tag}`] : []), ...(entry.access ? [`--access=${entry.access}`] : [])];
  const argv = [npm, 'publish', join(cwd, COPY), '--ignore-scripts', '--no-dry-run', ...registry, ...choices];
  const problem = await runApprovedInForeground(approval, argv, { cwd, env });
  return problem
    ? { state: 'failed', reason: { code: 'publish-failed', ending: problem } }
    : { state: 'done', reason: null };
}

export async function openPublishes({
  workspace,
  own,
  all,
}: ReplayContext<PublishEntry>): Promise<Replayer<PublishEntry>> {
  const staged = new Map<PublishEntry, Staged>();
  const outdated = new Map<PublishEntry, Hold[]>();
  for (const entry of own) {
    if (!entry.checkout || !(await isDiscarded(workspace, entry.checkout))) continue;
    outdated.set(entry, [{ code: 'packed-on-discarded', checkout: describeCheckout(entry.checkout) }]);
  }

  async function stagedFor(entry: PublishEntry): Promise<Staged> {
    const copy = staged.get(entry) ?? (await stage(workspace, entry));
    staged.set(entry, copy);
    return copy;
  }

  /** Empty for a tarball that cannot be used, which fails when its turn comes. */
  const pathsIn = async (entry: PublishEntry): Promise<string[]> =>
    (await stagedFor(entry).catch(swallow))?.files.paths.map((path) => quoted(path)) ?? [];

  async function review(entry: PublishEntry): Promise<string[]> {
    const { name, packageVersion, registry, tag, access, integrity } = entry;
    const paths = await pathsIn(entry);
    return [
      `publish ${name}@${packageVersion} to ${registry}`,
      ...indent([
        `tag ${tag ?? 'latest'}, ${access ?? 'default'} access, no package script runs`,
        `tarball ${integrity}`,
        ...(paths.length > 0 ? [`${count(paths.length, 'file')}: ${shortList(paths, FILES_SHOWN)}`] : []),
      ]),
    ];
  }

  return {
    holds: (entry) => [
      ...(staged.get(entry)?.files.holds ?? []),
      ...(outdated.get(entry) ?? []),
      { code: 'always-asked', what: 'a publish' },
    ],
    waitsFor: (entry) => earlierFromWorktree(entry, all()),
    prepare: (entry) =>
      stagedFor(entry).then(
        () => undefined,
        (error: unknown): Result => ({ state: 'failed', reason: { code: 'described', text: errorMessage(error) } }),
      ),
    review,
    perform: onlyAfterYes(async (entry, approval) => publish(entry, approval, await stagedFor(entry))),
  };
}
