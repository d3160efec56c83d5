import { UserError } from '../../../base/errors.js';
import { unique } from '../../../base/lists.js';
import type { GitConfig } from '../../../git/config.js';
import { isBranch, shortRef } from '../../../git/refs.js';
import { remoteNames } from '../../../git/remotes.js';
import type { Repository } from '../../../git/repository.js';
import { parseGitUrl } from '../../../git/url.js';
import { readQueue } from '../../../queue/read.js';
import type { Checkout } from '../../checkout-field.js';
import { pushKind } from '../../push/entry.js';

export interface Target {
  /** HOST/OWNER/NAME */
  name: string;
  /** The remote that stands for it, if one does. */
  remote: string | undefined;
}

export interface Head {
  head: string;
  headOwner: string | null;
}

function forgeName(url: string): string | undefined {
  const parsed = parseGitUrl(url);
  const path = /[:/]([^/:]+\/[^/]+?)(?:\.git)?\/?$/.exec(url)?.[1];
  return parsed && parsed.protocol !== 'file' && path ? `${parsed.host}/${path}` : undefined;
}

const nameOfRemote = (config: GitConfig, remote: string): string | undefined =>
  forgeName(config.get(`remote.${remote}.url`) ?? '');

/** The repository that gh would choose: the one given, the one from `gh repo set-default`, or the only one. */
export function findTarget(config: GitConfig, given: string | undefined, env: NodeJS.ProcessEnv): Target {
  const remotes = remoteNames(config).filter((remote) => nameOfRemote(config, remote));
  const [chosen, resolved = 'base'] = config.named('remote', 'gh-resolved').at(-1) ?? [];
  const names = unique(remotes.map((remote) => nameOfRemote(config, remote)));
  const found = chosen
    ? resolved === 'base'
      ? nameOfRemote(config, chosen)
      : resolved
    : names.length === 1
      ? names[0]
      : undefined;
  const short = (given && (/[:@].*\//.test(given) ? forgeName(given) : given)) || found;
  if (!short) throw new UserError('the remotes do not say which repository it is for: give --repo');
  const name = short.split('/').length === 2 ? `${env.GH_HOST || 'github.com'}/${short}` : short;
  return { name, remote: remotes.find((remote) => nameOfRemote(config, remote)?.toLowerCase() === name.toLowerCase()) };
}

export function splitHead(given: string): Head {
  const [first = '', second] = given.split(':');
  return second === undefined ? { head: first, headOwner: null } : { head: second, headOwner: first };
}

/** Where the checked-out branch has been pushed, or is queued to go. */
export async function findHead(
  repository: Repository,
  config: GitConfig,
  refs: ReadonlyMap<string, string>,
  { branch }: Checkout,
  target: Target,
): Promise<Head> {
  if (branch === null) throw new UserError('no branch is checked out: give --head');
  const queued = (await readQueue(repository, [pushKind])).entries.flatMap(({ url, updates }) =>
    updates
      .filter(({ source, destination }) => source === branch && isBranch(destination))
      .map(({ destination }) => ({ name: forgeName(url), head: shortRef(destination) })),
  );
  const pushed = remoteNames(config)
    .filter((remote) => refs.has(`refs/remotes/${remote}/${shortRef(branch)}`))
    .map((remote) => ({ name: nameOfRemote(config, remote), head: shortRef(branch) }));
  const place = queued.at(-1) ?? pushed[0];
  if (!place)
    throw new UserError(`${shortRef(branch)} is neither pushed nor queued: run git push -u first, then this again`);
  const [[host, owner], [targetHost, targetOwner]] = [(place.name ?? '').split('/'), target.name.split('/')];
  return { head: place.head, headOwner: host === targetHost && owner && owner !== targetOwner ? owner : null };
}
