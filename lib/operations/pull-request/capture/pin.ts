import { parseArgs } from 'node:util';
import { attempt, UserError } from '../../../base/errors.js';
import { realPath } from '../../../gate/look.js';
import { readPlainFile } from '../../../gate/read.js';
import { listRefs, mustSucceed, type Git } from '../../../git/command.js';
import { inspectingGit, readWorkspaceConfig } from '../../../git/inspect.js';
import { shortRef } from '../../../git/refs.js';
import type { Repository } from '../../../git/repository.js';
import type { Draft } from '../../../queue/entry.js';
import { readCheckout } from '../../checkout.js';
import type { Call } from '../../types.js';
import { LISTS, type PullRequestEntry } from '../entry.js';
import { findHead, findTarget, splitHead } from './forge.js';

const text = (short: string) => ({ type: 'string', short }) as const;
const list = (short: string) => ({ type: 'string', short, multiple: true }) as const;
const OPTIONS = {
  repo: text('R'),
  head: text('H'),
  base: text('B'),
  title: text('t'),
  body: text('b'),
  'body-file': text('F'),
  fill: { type: 'boolean', short: 'f' },
  'fill-first': { type: 'boolean' },
  draft: { type: 'boolean', short: 'd' },
  'no-maintainer-edit': { type: 'boolean' },
  assignee: list('a'),
  label: list('l'),
  milestone: list('m'),
  project: list('p'),
  reviewer: list('r'),
} as const;

type Options = ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>>['values'];

function parseOptions(args: string[]): Options {
  // Not strict, which would refuse a body that starts with a dash.
  const { values, positionals, tokens } = parseArgs({
    args,
    options: OPTIONS,
    allowPositionals: true,
    strict: false,
    tokens: true,
  });
  for (const token of tokens.filter((one) => one.kind === 'option')) {
    const known = Object.hasOwn(OPTIONS, token.name) ? OPTIONS[token.name as keyof typeof OPTIONS] : undefined;
    if (known?.type !== (token.value === undefined ? 'boolean' : 'string'))
      throw new UserError(`rw cannot pin ${token.rawName} as it was given`);
  }
  if (positionals.length > 2) throw new UserError('gh pr create takes options only');
  return values as Options;
}

function readBody(file: string): string {
  const bytes = file === '-' ? undefined : attempt(() => readPlainFile(realPath(file), 2 ** 20));
  if (!bytes)
    throw new UserError('its body is not in a plain file of up to 1 MiB that rw can read: give --body or such a file');
  return bytes.toString();
}

/** What `--fill` makes of the branch's commits: the message of the only one, or the branch's name and a list. */
async function fill(
  git: Git,
  head: string,
  known: string[],
  onlyFirst: boolean,
): Promise<{ title: string; body: string }> {
  const log = await mustSucceed(
    git([
      'log',
      '--reverse',
      '--no-show-signature',
      '-z',
      '--format=%s%n%b',
      `refs/heads/${head}`,
      '--not',
      ...known,
      '--',
    ]),
  );
  const commits = log
    .split('\0')
    .filter(Boolean)
    .map((message) => message.split(/\n(.*)/s));
  const [[title, body = ''] = []] = commits;
  if (title === undefined) throw new UserError(`--fill finds no commit on ${head} that its base lacks`);
  if (commits.length === 1 || onlyFirst) return { title, body: body.trim() };
  return { title: head.replace(/[-_]/g, ' '), body: commits.map(([subject]) => `- ${subject}\n`).join('') };
}

/** Pins what `gh pr create` means right now. Throws a UserError that says why not. */
export async function pinPullRequest(call: Call, repository: Repository): Promise<Draft<PullRequestEntry>> {
  const options = parseOptions(call.args);
  const git = inspectingGit(repository);
  const [config, refs, checkout] = await Promise.all([
    readWorkspaceConfig(repository),
    listRefs(git),
    readCheckout(repository),
  ]);
  const target = await findTarget(config, options.repo ?? call.env.GH_REPO, call.env);
  const { head, headOwner } = options.head
    ? splitHead(options.head)
    : await findHead(repository, config, refs, checkout, target);

  const tracking = `refs/remotes/${target.remote}`;
  const usual = (await git(['symbolic-ref', '-q', `${tracking}/HEAD`])).stdout.trim().slice(tracking.length + 1);
  const base = options.base ?? config.get(`branch.${head}.gh-merge-base`) ?? (usual || null);
  if (base === head && !headOwner) throw new UserError(`${head} is both its head and its base`);
  const known =
    base && refs.has(`${tracking}/${base}`) ? [`${tracking}/${base}`] : [`--exclude=*/${head}`, '--remotes'];
  const source = options.head ? head : shortRef(checkout.branch ?? '');
  const filled =
    options.fill || options['fill-first'] ? await fill(git, source, known, options['fill-first'] ?? false) : undefined;
  const title = options.title ?? filled?.title;
  const body = options['body-file'] === undefined ? (options.body ?? filled?.body) : readBody(options['body-file']);
  if (!title || body === undefined)
    throw new UserError('gh would ask for its title or body: give --title and --body, or --fill');
  return {
    kind: 'pull-request',
    repository: target.name,
    head,
    headOwner,
    base,
    title,
    body,
    draft: options.draft ?? false,
    maintainerCanEdit: !options['no-maintainer-edit'],
    options: LISTS.flatMap((name) => (options[name] ?? []).map((value): [typeof name, string] => [name, value])),
  };
}
