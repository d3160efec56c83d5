import { join } from 'node:path';
import { clipped, count, indent, linesOf, quoted } from '../../../base/text.js';
import type { Approval } from '../../../gate/approval.js';
import { approvedEnv } from '../../../gate/environment.js';
import { findApprovedProgram } from '../../../gate/programs.js';
import { makeUniqueFolder } from '../../../gate/write.js';
import { runWithZx } from '../../../gate/zx.js';
import { createBare } from '../../../git/bare.js';
import { complaintOf } from '../../../git/command.js';
import type { Entry } from '../../../queue/entry.js';
import type { Workspace } from '../../../workspace/open.js';
import { findSecrets } from '../../push/content/secrets.js';
import { pushKind, type PushEntry } from '../../push/entry.js';
import { onlyAfterYes, type ReplayContext, type Replayer, type Result } from '../../types.js';
import type { PullRequestEntry } from '../entry.js';

const TITLE_SHOWN = 24;
const BODY_SHOWN = 40;

const headOf = ({ head, headOwner }: PullRequestEntry): string => (headOwner ? `${headOwner}:${head}` : head);

function review(entry: PullRequestEntry): string[] {
  const { repository, base, title, body, draft, maintainerCanEdit, options } = entry;
  return [
    `open a ${draft ? 'draft ' : ''}pull request in ${repository}, with your own gh`,
    ...indent([
      `${headOf(entry)} into ${base ?? 'its default branch'}`,
      `title: ${title}`,
      ...options.map(([name, value]) => `${name}: ${value}`),
      ...(maintainerCanEdit ? [] : ['maintainers may not edit it']),
      ...linesOf(body).map((line) => `| ${line.replaceAll('\t', '  ')}`),
    ]),
  ];
}

/** The body may not be shown whole here, so one with a secret takes a terminal. */
async function brief(entry: PullRequestEntry, isShort: boolean, namesHead: boolean): Promise<string | undefined> {
  const { repository, base, title, body, draft, options } = entry;
  if ((await findSecrets([title, body, ...options.flat()].join('\n'))).length > 0) return undefined;
  const whole = (text: string): string => quoted(text, Infinity);
  const text = body.trim();
  const size = `${count(linesOf(text).length, 'line')} of text`;
  const start = JSON.stringify(clipped(text, BODY_SHOWN));
  return [
    `open ${draft ? 'draft ' : ''}PR ${JSON.stringify(isShort ? clipped(title, TITLE_SHOWN) : title)}`,
    ...(namesHead ? [`of ${whole(headOf(entry))}`] : []),
    `${base ? `into ${whole(base)} ` : ''}at ${repository}`,
    ...options.map(([name, value]) => `(${name} ${whole(value)})`),
    ...(text ? [isShort ? `with ${size}` : `with ${size}: ${start}`] : []),
  ].join(' ');
}

/** gh runs in a repository of rw's own, whose one remote is the pinned one: it reads nothing of the workspace's. */
async function create(workspace: Workspace, entry: PullRequestEntry, approval: Approval): Promise<Result> {
  const env = { ...approvedEnv(approval, workspace.env), GH_PROMPT_DISABLED: '1', GH_REPO: undefined };
  const cwd = makeUniqueFolder(join(workspace.scratch, 'gh-'));
  createBare(cwd, {
    like: workspace,
    borrow: [],
    extraConfig: `[remote "origin"]\nurl = https://${entry.repository}.git\n`,
  });
  const options = [
    ...Object.entries({ repo: entry.repository, head: headOf(entry), base: entry.base, title: entry.title }),
    ...entry.options,
  ].flatMap(([name, value]) => (value === null ? [] : `--${name}=${value}`));
  const switches = [...(entry.draft ? ['--draft'] : []), ...(entry.maintainerCanEdit ? [] : ['--no-maintainer-edit'])];
  const gh = findApprovedProgram('gh');
  if (!gh) return { state: 'failed', reason: { code: 'no-gh' } };
  const argv = [gh, 'pr', 'create', ...options, ...switches, '--body-file=-'];
  const { ok, stdout, stderr } = await runWithZx(approval, argv, {
    cwd,
    env: { ...env, GIT_DIR: cwd },
    input: entry.body,
  });
  const urls = (text: string): string[] => text.match(/https?:\/\/\S+/g)?.slice(-1) ?? [];
  if (ok) return { state: 'done', reason: null, results: urls(stdout) };
  if (/pull request .*already exists/i.test(stderr))
    return { state: 'done', reason: { code: 'exists-already' }, results: urls(stderr) };
  return { state: 'failed', reason: { code: 'gh-failed', words: complaintOf(stderr) } };
}

export function openPullRequests({ workspace, all }: ReplayContext<PullRequestEntry>): Replayer<PullRequestEntry> {
  const isPushOf = (other: Entry, head: string): boolean =>
    other.kind === pushKind.name &&
    (other as PushEntry).updates.some(({ destination }) => destination === `refs/heads/${head}`);
  const waitsFor = ({ head }: PullRequestEntry): Entry[] => all().filter((other) => isPushOf(other, head));
  return {
    holds: () => [{ code: 'always-asked', what: 'a pull request' }],
    waitsFor,
    review: async (entry) => review(entry),
    brief: (entry, isShort = false) =>
      brief(entry, isShort, !isShort || entry.headOwner !== null || waitsFor(entry).length === 0),
    perform: onlyAfterYes((entry, approval) => create(workspace, entry, approval)),
  };
}
