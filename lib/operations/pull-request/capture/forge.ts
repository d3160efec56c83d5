import { UserError } from '../../../base/errors.js';
import { unique } from '../../../base/lists.js';
import { lineAfter } from '../../../base/text.js';
import { exec } from '../../../gate/unguarded.js';
import type { GitConfig } from '../../../git/config.js';
import { isBranch, shortRef } from '../../../git/refs.js';
import { remoteNames } from '../../../git/remotes.js';
import type { Repository } from '../../../git/repository.js';
import { parseGitUrl } from '../../../git/url.js';
import { readQueue } from '../../../queue/read.js';
import type { Checkout } from '../../checkout-field.js';
import { pushKind } from '../../push/entry.js';

export interface ForgeTarget {
  /** HOST/OWNER/NAME */
  name: string;
  /** The remote that stands for it, if one does. */
  remote: string | undefined;
}

export interface Head {
  head: string;
  headOwner: string | null;
}

/** As gh does, this asks ssh what an alias stands for. */
async function hostOf({ protocol, host }: { protocol: string; host: string }): Promise<string> {
  if (protocol !== 'ssh') return host;
  const { stdout } = await exec(['ssh', '-G', '--', host], { timeoutMs: 2000 });
  // GitHub's host for ssh over port 443 serves no API.
  return (lineAfter(stdout, 'hostname ') ?? host).replace(/^ssh\.(?=github\.com$)/i, '');
}

async function forgeName(url: string): Promise<string | undefined> {
  const parsed = parseGitUrl(url);
  const path = /[:/]([^/:]+\/[^/]+?)(?:\.git)?\/?$/.exec(url)?.[1];
  return parsed && parsed.protocol !== 'file' && path ? `${await hostOf(parsed)}/${path}` : undefined;
}

/** By remote. One that is on no forge is left out. */
async function forgeNames(config: GitConfig): Promise<Map<string, string>> {
  const pairs = remoteNames(config).map(async (remote) => {
    const name = await forgeName(config.get(`remote.${remote}.url`) ?? '');
    return name ? [[remote, name] as const] : [];
  });
  return new Map((await Promise.all(pairs)).flat());
}

/** The repository that gh would choose: the one given, the one from `gh repo set-default`, or the only one. */
export async function findTarget(
  config: GitConfig,
  given: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<ForgeTarget> {
  const remotes = await forgeNames(config);
  const [chosen, resolved = 'base'] = config.named('remote', 'gh-resolved').at(-1) ?? [];
  const names = unique(remotes.values());
  const found = chosen
    ? resolved === 'base'
      ? remotes.get(chosen)
      : resolved
    : names.length === 1
      ? names[0]
      : undefined;
  const short = (given && (/[:@].*\//.test(given) ? await forgeName(given) : given)) || found;
  if (!short) throw new UserError('the remotes do not say which repository it is for: give --repo');
  const name = short.split('/').length === 2 ? `${env.GH_HOST || 'github.com'}/${short}` : short;
  return { name, remote: [...remotes].find(([, other]) => other.toLowerCase() === name.toLowerCase())?.[0] };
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
  target: ForgeTarget,
): Promise<Head> {
  if (branch === null) throw new UserError('no branch is checked out: give --head');
  const queued = (await readQueue(repository, [pushKind])).entries.flatMap(({ url, updates }) =>
    updates
      .filter(({ source, destination }) => source === branch && isBranch(destination))
      .map(({ destination }) => ({ url, head: shortRef(destination) })),
  );
  const pushed = remoteNames(config)
    .filter((remote) => refs.has(`refs/remotes/${remote}/${shortRef(branch)}`))
    .map((remote) => ({ url: config.get(`remote.${remote}.url`) ?? '', head: shortRef(branch) }));
  const place = queued.at(-1) ?? pushed[0];
  if (!place)
    throw new UserError(`${shortRef(branch)} is neither pushed nor queued: run git push -u first, then this again`);
  const [[host, owner], [targetHost, targetOwner]] = [
    ((await forgeName(place.url)) ?? '').split('/'),
    target.name.split('/'),
  ];
  return { head: place.head, headOwner: host === targetHost && owner && owner !== targetOwner ? owner : null };
}
