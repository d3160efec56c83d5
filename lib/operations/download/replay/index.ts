import { join, relative } from 'node:path';
import { errorMessage, UserError } from '../../../base/errors.js';
import { unique } from '../../../base/lists.js';
import { briefUrl, count, indent, quoted, shortList } from '../../../base/text.js';
import type { Approval } from '../../../gate/approval.js';
import { approvedEnv } from '../../../gate/environment.js';
import { makeUniqueFolder } from '../../../gate/write.js';
import { shortRef } from '../../../git/refs.js';
import { noteDownloaded } from '../../../queue/downloads.js';
import { FetchError, rangeOf, type Download, type Downloader } from '../../../tools/download.js';
import { findKnownTool } from '../../../tools/index.js';
import { registryOf } from '../../../tools/npm/download/names.js';
import type { Workspace } from '../../../workspace/open.js';
import { onlyAfterYes, type ReplayContext, type Replayer, type Result } from '../../types.js';
import { amountOf, type DownloadEntry } from '../entry.js';

const NAMES_SHOWN = 40;

async function downloaderOf({ tool }: DownloadEntry): Promise<Downloader> {
  const downloader = await findKnownTool(tool)?.downloader?.();
  if (!downloader) throw new UserError(`rw cannot download for ${tool}`);
  return downloader;
}

/** Each as its name, and its version or range. */
const listed = ({ packages, wanted }: Download): [name: string, version: string][] => [
  ...wanted.flat().map(({ name, range }): [string, string] => [name, range || 'latest']),
  ...packages.map(({ name, version }): [string, string] => [name, version]),
];

/** Against the remote's default branch: the agent may have committed a package already. */
async function findNew(
  { refs, view }: Workspace,
  entry: DownloadEntry,
  download: Download,
): Promise<{ base: string | undefined; fresh: [name: string, version: string][] }> {
  const names = [...refs.keys()];
  const base = [/^refs\/remotes\/[^/]+\/HEAD$/, /^refs\/remotes\/[^/]+\/(main|master)$/, /^refs\/heads\/(main|master)$/]
    .map((pattern) => names.find((name) => pattern.test(name)))
    .find(Boolean);
  const read = async (file: string): Promise<string> =>
    base
      ? (await view(['cat-file', 'blob', `${refs.get(base)}:${join(relative(entry.worktree, entry.folder), file)}`]))
          .stdout
      : '';
  const known = await (await downloaderOf(entry)).namesIn(entry.tool, read);
  return { base, fresh: listed(download).filter(([name]) => !known.has(name)) };
}

async function newLine(...subject: Parameters<typeof findNew>): Promise<string> {
  const { base, fresh } = await findNew(...subject);
  const names = unique(fresh.map((pair) => pair.join('@')));
  const title = `new to the project${base ? `, against ${shortRef(base)}` : ''}`;
  return `${title}: ${names.length > 0 ? shortList(names, NAMES_SHOWN) : 'none'}`;
}

function sourcesOf(download: Download): string[] {
  const used = [...(download.wanted.length > 0 ? [''] : []), ...listed(download).map(([name]) => name)];
  return unique(used.flatMap((name) => registryOf(name, download.registries) ?? []));
}

const wordLeftOut = (leftOut: readonly string[]): string[] =>
  leftOut.length > 0
    ? [
        `left out, as it is from no registry of the user's: ${shortList(
          leftOut.map((one) => quoted(one, 200)),
          10,
        )}`,
      ]
    : [];

export function openDownloads({ workspace, terminal }: ReplayContext<DownloadEntry>): Replayer<DownloadEntry> {
  /** What is downloaded is what the question has shown. */
  const allowed = new Map<DownloadEntry, Download>();

  /** Only a question needs this, and it starts the tool. */
  async function restrict(entry: DownloadEntry): Promise<Result | undefined> {
    try {
      const download = await (await downloaderOf(entry)).restrict(entry);
      if (amountOf(download) === 0) throw new UserError(`all of it is ${wordLeftOut(download.leftOut).join()}`);
      allowed.set(entry, download);
      return undefined;
    } catch (error) {
      return { state: 'failed', reason: { code: 'described', text: errorMessage(error) } };
    }
  }

  async function review(entry: DownloadEntry): Promise<string[]> {
    const download = allowed.get(entry) as Download;
    const { tool, wanted, leftOut } = download;
    return [
      `download ${count(amountOf(download), 'package')}${wanted.length > 0 ? ', and what the unlocked ones depend on,' : ''} into your ${tool} cache`,
      ...indent([
        `from ${sourcesOf(download).join(', ')}`,
        await newLine(workspace, entry, download),
        ...wordLeftOut(leftOut),
        'no script runs outside the sandbox',
      ]),
    ];
  }

  async function brief(entry: DownloadEntry, isShort?: boolean): Promise<string | undefined> {
    if (!allowed.has(entry) && (await restrict(entry))) return undefined;
    const download = allowed.get(entry) as Download;
    const names = unique((await findNew(workspace, entry, download)).fresh.map(([name]) => name));
    const from = sourcesOf(download).map(briefUrl).join(', ');
    return `download ${count(amountOf(download), 'package')} from ${from} (new: ${shortList(names, isShort ? 3 : 8) || 'none'})`;
  }

  async function perform(entry: DownloadEntry, approval: Approval): Promise<Result> {
    const download = allowed.get(entry) as Download;
    const folder = makeUniqueFolder(join(workspace.scratch, 'download-'));
    const fetching = {
      approval,
      folder,
      env: approvedEnv(approval, workspace.env),
      onProgress: (text: string) => terminal?.show(text),
    };
    try {
      const leftOut = unique([...download.leftOut, ...(await (await downloaderOf(entry)).fetch(download, fetching))]);
      noteDownloaded(workspace.repository, download.wanted.flat().map(rangeOf));
      return {
        state: 'done',
        reason: null,
        notes: ['the agent can now run the same install command again.', ...wordLeftOut(leftOut)],
      };
    } catch (error) {
      const results = error instanceof FetchError ? error.lines.slice(3) : [];
      return { state: 'failed', reason: { code: 'download-failed', words: errorMessage(error) }, results };
    }
  }

  return {
    holds: () => [{ code: 'always-asked', what: 'a download' }],
    waitsFor: () => [],
    prepare: async (entry) => (terminal ? restrict(entry) : undefined),
    review,
    brief,
    diff: async (entry) => listed(allowed.get(entry) as Download).map((pair) => pair.join('@')),
    perform: onlyAfterYes(perform),
  };
}
