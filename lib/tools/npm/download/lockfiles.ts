// The lockfiles of npm and pnpm: what one pins, and a flat one that pins the same.

import { attempt } from '../../../base/errors.js';
import { publicUrl } from '../../../git/url.js';
import type { Package } from '../../download.js';
import { JSON_FORMAT, YAML, type Format } from '../../project/formats.js';
import { valuesAt } from '../../project/settings.js';
import type { Json } from '../query.js';
import { isIntegrity, isName, isVersion, registryOf, splitSpec, usualPath } from './names.js';

const DEPENDENCY_FIELDS = ['peerDependencies', 'devDependencies', 'dependencies', 'optionalDependencies'];

/** One package, in the lockfile's own words. */
export interface LockedPackage {
  name: string;
  version: string;
  integrity?: string;
  /** Null for the usual address at its registry, and undefined where the lockfile leaves it open. */
  url: string | null | undefined;
  os?: unknown;
  cpu?: unknown;
}

export interface Lockfile {
  /** The first that exists counts, and rw writes the last. */
  files: string[];
  format: Format;
  packages(data: unknown): LockedPackage[];
  /** What the manifest in this folder asked for, when it was locked. */
  specOf(data: unknown, folder: string, key: string): unknown;
  /** Each package under an alias of its own, with nothing that it depends on. `manifest` has those aliases. */
  flat(packages: readonly LockedPackage[], manifest: Record<string, string>): object;
}

const entriesAt = <T = Json>(data: unknown, ...keys: string[]): [string, T][] =>
  valuesAt(data, ...keys)
    .flatMap((table) => Object.entries(table ?? {}))
    .filter(([, value]) => value !== null);

export type Spec = [key: string, spec: string, isOptional?: boolean];

export const specsAt = (data: unknown, ...keys: string[]): Spec[] =>
  entriesAt<unknown>(data, ...keys).filter((pair): pair is [string, string] => typeof pair[1] === 'string');

export function dependenciesOf(manifest: unknown): Spec[] {
  const optional = new Set(specsAt(manifest, 'optionalDependencies').map(([key]) => key));
  const specs = new Map(
    DEPENDENCY_FIELDS.flatMap((field) => specsAt(manifest, field)).map(([key, spec]) => [key, spec]),
  );
  return [...specs].map(([key, spec]) => [key, spec, optional.has(key)]);
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

function lockedByNpm(name: string, { version, integrity, resolved, os, cpu }: Json): LockedPackage {
  return { name, version: textOf(version) ?? '', integrity: textOf(integrity), url: textOf(resolved), os, cpu };
}

/** The first version of the format is a tree. npm asks the registry about each package in it. */
function inTree(data: unknown): LockedPackage[] {
  return entriesAt(data, 'dependencies')
    .filter(([, one]) => !one.bundled)
    .flatMap(([name, one]) => [{ ...lockedByNpm(name, one), url: undefined }, ...inTree(one)]);
}

const NPM: Lockfile = {
  files: ['npm-shrinkwrap.json', 'package-lock.json'],
  format: JSON_FORMAT,
  packages(data) {
    if (valuesAt(data, 'packages').length === 0) return inTree(data);
    return entriesAt(data, 'packages')
      .filter(([path, one]) => path.includes('node_modules/') && !one.link && !one.inBundle)
      .map(([path, one]) => lockedByNpm(textOf(one.name) ?? path.split('node_modules/').pop() ?? '', one));
  },
  specOf: (data, folder, key) =>
    DEPENDENCY_FIELDS.flatMap((field) => valuesAt(data, 'packages', folder, field, key)).at(-1),
  flat: (packages, dependencies) => ({
    lockfileVersion: 3,
    packages: Object.fromEntries([
      ['', { dependencies }],
      ...packages.map(({ name, version, integrity, url }, index) => [
        `node_modules/p${index}`,
        { name, version, integrity, resolved: url ?? undefined },
      ]),
    ]) as Json,
  }),
};

export const idOf = ({ name, version }: Pick<Package, 'name' | 'version'>): string => `${name}@${version}`;

const PNPM: Lockfile = {
  files: ['pnpm-lock.yaml'],
  format: YAML,
  packages: (data) =>
    entriesAt(data, 'packages').map(([key, { resolution, os, cpu }]) => {
      const [name, version] = splitSpec(key.replace(/^\/|\(.*/g, ''));
      const { integrity, tarball } = (resolution ?? {}) as Json;
      return { name, version, integrity: textOf(integrity), url: textOf(tarball) ?? null, os, cpu };
    }),
  specOf: (data, folder, key) =>
    DEPENDENCY_FIELDS.flatMap((field) => valuesAt(data, 'importers', folder || '.', field, key, 'specifier')).at(-1),
  flat(packages, manifest) {
    const aliases = packages.map(
      (one, index) => [`p${index}`, { specifier: manifest[`p${index}`], version: idOf(one) }] as const,
    );
    const [dependencies, optionalDependencies] = [true, false].map((isOwn) =>
      Object.fromEntries(aliases.filter((_, index) => isForThisMachine(packages[index] as LockedPackage) === isOwn)),
    );
    const byId = (fields: (one: LockedPackage) => object): object =>
      Object.fromEntries(packages.map((one) => [idOf(one), fields(one)]));
    return {
      lockfileVersion: '9.0',
      importers: { '.': { dependencies, optionalDependencies } },
      packages: byId(({ integrity, url, os }) => ({ resolution: { integrity, tarball: url ?? undefined }, os })),
      snapshots: byId((one) => (isForThisMachine(one) ? {} : { optional: true })),
    };
  },
};

export const lockfileOf = (tool: string): Lockfile => (tool === 'pnpm' ? PNPM : NPM);

function fits(list: unknown, own: string): boolean {
  const names = [list ?? []].flat().map(String);
  const allowed = names.filter((name) => !name.startsWith('!'));
  return !names.includes(`!${own}`) && (allowed.length === 0 || allowed.includes(own) || allowed.includes('any'));
}

export const isForThisMachine = ({ os, cpu }: LockedPackage): boolean =>
  fits(os, process.platform) && fits(cpu, process.arch);

export const hostOf = (url: string | null | undefined): string | undefined => attempt(() => new URL(url ?? '').host);

/** For the person and the agent, with no credential. */
export const wordSource = (name: string, source: string): string =>
  `${name} (${attempt(() => (source.includes('://') ? publicUrl(source.replace(/\?.*/s, ''), '/') : source)) ?? source})`.slice(
    0,
    200,
  );

/** A string names one that comes from no registry. */
export function packageOf(locked: LockedPackage, registries: Record<string, string>): Package | string {
  const { name, version, integrity, url } = locked;
  if (!isName(name) || !isVersion(version)) return wordSource(name, version);
  if (url && !/^https?:\/\//.test(url)) return wordSource(name, url);
  const host = hostOf(url);
  return {
    name,
    version,
    integrity: integrity && isIntegrity(integrity) ? integrity : undefined,
    host: host === hostOf(registryOf(name, registries)) ? undefined : host,
    needsLookup: (url !== null && !url?.endsWith(`/${usualPath(name, version)}`)) || undefined,
    isForOthers: !isForThisMachine(locked) || undefined,
  };
}

export const distinct = <T extends Pick<Package, 'name' | 'version'>>(packages: readonly T[]): T[] => [
  ...new Map(packages.map((one) => [idOf(one), one])).values(),
];
