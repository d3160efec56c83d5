// Outside: fills the user's cache with their own npm or pnpm, in a project that rw writes itself. First the tool settles the
// ranges, reaching the registries alone. Then it fetches a flat list, in which nothing depends on anything.

import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { count, linesOf, redact } from '../../../base/text.js';
import { proxyFor } from '../../../gate/network/proxy.js';
import { makeFolder, writeQuickly } from '../../../gate/write.js';
import { runWithZx } from '../../../gate/zx.js';
import { FetchError, PACKAGE_LIMIT, type Download, type Fetching, type Wanted } from '../../download.js';
import { text } from '../query.js';
import {
  distinct,
  hostOf,
  idOf,
  isForThisMachine,
  lockfileOf,
  packageOf,
  wordSource,
  type LockedPackage,
} from './lockfiles.js';
import { asVariables, registryOf, usualPath } from './names.js';
import { readFile } from './project.js';
import { configured, ownTool, type OwnTool } from './registries.js';

type Variables = Record<string, string>;

/** Nothing listens on this port. */
const NO_WAY_OUT = 'http://127.0.0.1:1';
const NOISE =
  /^(npm (http|warn|notice|info|verbose)|Progress:|Packages:|[+-]+$|\s+at |\W*WARN)|complete log of this run|Log files were not|^npm (error|ERR!)[\s\d]*$/;

const NPM_OPTIONS = [
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
  '--no-bin-links',
  '--package-lock',
  '--loglevel=http',
  '--logs-max=0',
];
const PNPM_OPTIONS = ['--ignore-scripts', '--ignore-pnpmfile', '--reporter=append-only'];
const COMMANDS = {
  npm: {
    resolve: ['install', '--package-lock-only', '--prefer-online', '--force', ...NPM_OPTIONS],
    fetch: ['ci', ...NPM_OPTIONS],
  },
  pnpm: {
    resolve: ['install', '--lockfile-only', '--no-frozen-lockfile', ...PNPM_OPTIONS],
    fetch: ['fetch', ...PNPM_OPTIONS],
  },
};

const forBoth = (settings: Variables): Variables => asVariables(['npm', 'pnpm'], settings);

const tableOf = (wanted: readonly Wanted[]): Variables =>
  Object.fromEntries(
    wanted.map(({ key, name, range }) => [key, key === name ? range || 'latest' : `npm:${name}@${range || 'latest'}`]),
  );

class Fetcher {
  constructor(
    private readonly download: Download,
    private readonly own: OwnTool,
    private readonly fetching: Fetching,
  ) {}

  private write(folder: string, files: Record<string, object>): void {
    makeFolder(folder);
    for (const [name, data] of Object.entries(files)) writeQuickly(join(folder, name), JSON.stringify(data, null, 1));
  }

  /** With these files at its top, the tool looks in no folder above. */
  private makeProject(name: string, manifest: object): string {
    const folder = join(this.fetching.folder, name);
    this.write(folder, { 'package.json': manifest, 'pnpm-workspace.yaml': { packages: ['w*'] } });
    const { registries, shutScopes = [] } = this.download;
    const shut = shutScopes.map((scope) => [scope, NO_WAY_OUT] as const);
    const others = [...Object.entries(registries), ...shut].filter(
      ([scope, url]) => configured(this.own.config, scope) !== url,
    );
    writeQuickly(
      join(folder, '.npmrc'),
      others.map(([scope, url]) => `${scope && `${scope}:`}registry=${url}\n`).join(''),
    );
    return folder;
  }

  private async run(
    step: 'resolve' | 'fetch',
    cwd: string,
    more: Variables,
    progress: (amount: number) => string,
  ): Promise<void> {
    const { approval, env, onProgress } = this.fetching;
    const argv = [this.own.program, ...COMMANDS[this.download.tool === 'pnpm' ? 'pnpm' : 'npm'][step]];
    const settings = {
      lockfile: 'true',
      update_notifier: 'false',
      strict_peer_dependencies: 'false',
      engine_strict: 'false',
    };
    const child = runWithZx(approval, argv, {
      cwd,
      env: { ...env, ...forBoth(settings), npm_config_local_prefix: undefined, ...more },
    });
    let amount = 0;
    onProgress(progress(0));
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk: Buffer) => {
        const [, resolved, reused, fetched] =
          [...String(chunk).matchAll(/resolved (\d+), reused (\d+), downloaded (\d+)/g)].at(-1) ?? [];
        if (!resolved) amount += String(chunk).match(/^npm http fetch GET [23]/gm)?.length ?? 0;
        else amount = step === 'resolve' ? Number(resolved) : Number(reused) + Number(fetched);
        onProgress(progress(amount));
      });
    const { ok, stdall } = await child;
    if (ok) return;
    const lines = linesOf(redact(stripVTControlCharacters(stdall))).filter((line) => !NOISE.test(line));
    const words = lines.map((line) => line.replace(/^npm (error|ERR!) |^[\s│├╰─▶×]+/, '').trim()).filter(Boolean);
    const shut = this.download.shutScopes?.find((scope) => stdall.includes(`${NO_WAY_OUT}/${scope}`));
    if (shut)
      words.unshift(`a dependency needs ${shut}, whose registry only the project names. Add it to your ~/.npmrc`);
    throw new FetchError(words.length > 0 ? words.slice(0, 10) : [`${this.download.tool} was stopped`]);
  }

  /** A dependency's dependency may be a git repository or a URL. Older tools have no setting against that, and get a dead proxy. */
  private registriesOnly(): Variables {
    const { config } = this.own;
    const { tool, major = 0, registries } = this.download;
    const refusing = {
      ...forBoth({ block_exotic_subdeps: 'true' }),
      ...Object.fromEntries(['git', 'remote', 'file'].map((kind) => [`npm_config_allow_${kind}`, 'none'])),
      GIT_ALLOW_PROTOCOL: 'none',
    };
    const hasProxy = text(config.proxy) ?? text(config['https-proxy']) ?? proxyFor('', 'https') ?? proxyFor('', 'http');
    if (hasProxy && (tool === 'pnpm' ? major < 11 : !('allow-remote' in config)))
      throw new FetchError([
        `behind a proxy, this ${tool} cannot be kept to your registries. Upgrade it, or write the lockfile first`,
      ]);
    if (hasProxy) return refusing;
    const hosts = [...Object.values(registries), configured(config, '') ?? []]
      .flat()
      .map((url) => new URL(url).hostname);
    const proxy = { HTTP_PROXY: NO_WAY_OUT, HTTPS_PROXY: NO_WAY_OUT, NO_PROXY: hosts.join(), no_proxy: hosts.join() };
    return { ...refusing, ...proxy, ...forBoth({ noproxy: hosts.join(), fetch_retries: '0' }) };
  }

  async resolve(wanted: readonly Wanted[][], cache: 'users' | 'empty'): Promise<LockedPackage[]> {
    if (wanted.length === 0) return [];
    const folder = this.makeProject(cache, { private: true, workspaces: ['w*'] });
    // An optional one is listed as a plain one too, or the tool would pass over its failure.
    const optional = wanted
      .map((some) => some.filter(({ isOptional }) => isOptional))
      .filter((some) => some.length > 0);
    const lists = [
      ...wanted.map((some) => ({ dependencies: tableOf(some) })),
      ...optional.map((some) => ({ optionalDependencies: tableOf(some) })),
    ];
    for (const [index, list] of lists.entries())
      this.write(join(folder, `w${index}`), {
        'package.json': { name: `@rw-flush/w${index}`, version: '0.0.0', ...list },
      });
    await this.run(
      'resolve',
      folder,
      { ...this.registriesOnly(), ...(cache === 'empty' ? { pnpm_config_cache_dir: join(folder, 'cache') } : {}) },
      (amount) => `looking up versions${amount > 0 ? `: ${amount} so far` : ''}`,
    );
    const { files, format, packages } = lockfileOf(this.download.tool);
    return packages(await readFile(folder, files.at(-1) ?? '', format)).filter(isForThisMachine);
  }

  async fetch(packages: readonly LockedPackage[]): Promise<void> {
    const { files, flat } = lockfileOf(this.download.tool);
    const dependencies = Object.fromEntries(
      packages.map(({ name, version }, index) => [`p${index}`, `npm:${name}@${version}`]),
    );
    const folder = this.makeProject('packages', { private: true, dependencies });
    this.write(folder, { [files.at(-1) ?? '']: flat(packages, dependencies) });
    const total = packages.length;
    await this.run(
      'fetch',
      folder,
      {},
      (amount) => `downloading ${Math.min(amount, total)} of ${count(total, 'package')}`,
    );
  }
}

export async function fetch(download: Download, fetching: Fetching): Promise<string[]> {
  const { tool, major, registries, packages } = download;
  const own = await ownTool(tool);
  if (major !== undefined) {
    const { stdout } = await runWithZx(fetching.approval, [own.program, '--version'], { cwd: '/', env: fetching.env });
    if (Number.parseInt(stdout) !== major)
      throw new FetchError([
        `the project uses ${tool} ${major}, whose store your ${tool} ${stdout.trim()} does not fill. Install that version`,
      ]);
  }
  const fetcher = new Fetcher(download, own, fetching);
  // npm looks an address up as it fetches. pnpm does so only as it resolves.
  const lookedUp = packages
    .filter(({ needsLookup }) => needsLookup && tool === 'pnpm')
    .map(({ name, version }, index) => ({ key: `p${index}`, name, range: version }));
  const resolved = new Map<string, LockedPackage>();
  const leftOut: string[] = [];
  const ranges = [...download.wanted, lookedUp].filter((some) => some.length > 0);
  // pnpm 12 resolves from what it has cached, and renews that only as it fetches.
  const newest = (major ?? 0) >= 12 ? await fetcher.resolve(ranges, 'empty') : [];
  for (const locked of [...(await fetcher.resolve(ranges, 'users')), ...newest]) {
    const one = packageOf(locked, registries);
    if (typeof one === 'string') leftOut.push(one);
    else if (one.host && !(await own.names(hostOf(locked.url) ?? ''))) leftOut.push(wordSource(one.name, one.host));
    else resolved.set(idOf(one), locked);
  }
  const pinned = packages.map(({ name, version, integrity, needsLookup, isForOthers }): LockedPackage => {
    const usual = tool === 'pnpm' ? null : `${registryOf(name, registries)}${usualPath(name, version)}`;
    const url = !needsLookup ? usual : tool === 'pnpm' ? resolved.get(idOf({ name, version }))?.url : undefined;
    return { name, version, integrity, url, os: isForOthers ? [`!${process.platform}`] : undefined };
  });
  const all = distinct([...resolved.values(), ...pinned]);
  if (all.length > PACKAGE_LIMIT)
    throw new FetchError([`it needs ${all.length} packages, and rw downloads at most ${PACKAGE_LIMIT}`]);
  if (all.length > 0) await fetcher.fetch(all);
  return leftOut;
}
