import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { xdgDir } from '../../base/paths.js';
import { linesOf } from '../../base/text.js';
import { proxyFor } from '../../gate/network/proxy.js';
import type { Endpoint } from '../../gate/network/types.js';
import { findTool } from '../../gate/programs.js';
import type { Starter } from '../../gate/run.js';
import { bareHost } from '../../git/url.js';
import type { Command } from '../../process/launch.js';
import type { Requirements } from '../types.js';
import { manifestsAbove, query, readNpmConfig, text, type Json } from './query.js';
import { hasOption, operandsOf, registryUseOf, type RegistryUse } from './verbs.js';

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

const scopedKey = (name: string): string => `${name.split('/')[0]}:registry`;

export function registryFor(name: string, config: Json): string | undefined {
  return text(config[scopedKey(name)]) ?? text(config.registry);
}

/** As npm decides it: an option beats the package's `publishConfig`, which beats every file. */
export function publishSettings(manifest: Json, config: Json, args: readonly string[]): Json {
  const own = Object.entries(manifest.publishConfig ?? {}).filter(
    ([key]) => !hasOption(args, key) && !hasOption(args, `no-${key}`),
  );
  return { ...config, ...Object.fromEntries(own) };
}

function endpointOf(registry: string | undefined, config: Json): Endpoint[] {
  const url = attempt(() => new URL(registry ?? ''));
  if (!url) return [];
  const scheme = url.protocol.slice(0, -1);
  const host = bareHost(url.hostname);
  // npm lists a proxy with its password blanked, and would otherwise use the HTTPS one for every request.
  const configured = [text(config['https-proxy']), text(config.proxy)].find((proxy) => proxy && !proxy.includes('@'));
  const proxy = proxyFor(host, 'https', configured) ?? proxyFor(host, scheme);
  return [{ host, port: Number(url.port) || (scheme === 'http' ? 80 : 443), proxy }];
}

async function configOf({ tool, program, args }: Command, starter: Starter): Promise<Json> {
  const lister = tool === 'npm' || tool === 'pnpm' ? program : findTool('npm');
  const config = lister ? await readNpmConfig(lister, args, starter) : {};
  if (tool !== 'yarn' || hasOption(args, 'registry')) return config;
  const ask = async (...words: string[]): Promise<string> =>
    (await query([program, 'config', ...words], starter, { timeoutMs: 10_000 })).stdout.trim();
  // Yarn 1 lists its own settings and then npm's, which count first, though `config get` gives only its own.
  const tables = linesOf(await ask('list', '--json'))
    .map((line) => attempt(() => JSON.parse(line) as { type?: string; data?: Json }))
    .flatMap((event) => (event?.type === 'inspect' ? Object.entries(event.data ?? {}) : []));
  const registries = tables.filter(([key]) => /(^|:)registry$/.test(key));
  if (registries.length > 0) return { ...config, ...Object.fromEntries(registries) };
  const answer = await ask('get', 'npmRegistryServer');
  return /^https?:/.test(answer) ? { ...config, registry: answer } : config;
}

/** Yarn needs none: it falls back on a temporary folder by itself. */
function cacheOf({ tool, args }: Command, config: Json, kind: RegistryUse): Requirements['cache'] {
  if (tool === 'yarn' || ['cache', 'store-dir'].some((name) => hasOption(args, name))) return undefined;
  if (tool === 'pnpm') {
    const usual = process.platform === 'darwin' ? join(homedir(), 'Library') : xdgDir('XDG_DATA_HOME', '.local/share');
    return kind === 'install'
      ? { folder: text(config['store-dir']) ?? text(config.storeDir) ?? join(usual, 'pnpm/store') }
      : undefined;
  }
  const folder = text(config.cache);
  // A cache in the project would be packed into the tarball.
  const cure =
    kind === 'publish' ? 'npm_config_cache="${TMPDIR:-/tmp}/npm" gives npm a cache that it can write to' : undefined;
  return folder === undefined ? undefined : { folder: join(folder, '_cacache'), cure };
}

/** The registries that this command is for, and no others: probing one may make an agent ask its user about it. */
export async function requirementsOf(command: Command, starter: Starter): Promise<Requirements> {
  const { tool, args } = command;
  const kind = registryUseOf(command) ?? 'install';
  const manifest = manifestsAbove()[0]?.manifest ?? {};
  const listed = await configOf(command, starter);
  const config = kind === 'publish' ? publishSettings(manifest, listed, args) : listed;
  const named = operandsOf(command).slice(tool === 'npx' ? 0 : 1);
  const dependencies = DEPENDENCY_FIELDS.flatMap((field) => Object.keys(manifest[field] ?? {}));
  const names = {
    install: [...named, ...dependencies],
    fetch: named.slice(0, 1),
    publish: [text(manifest.name) ?? ''],
  }[kind];
  const registries = new Set((names.length > 0 ? names : ['']).map((name) => registryFor(name, config)));
  return {
    registries: [...registries].flatMap((registry) => endpointOf(registry, config)),
    cache: cacheOf(command, listed, kind),
  };
}
