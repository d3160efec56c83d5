// Outside: which registries a download may contact. The entry's word for that is the sandbox's.

import { UserError } from '../../../base/errors.js';
import { unique } from '../../../base/lists.js';
import { findApprovedProgram, whyNotFound } from '../../../gate/programs.js';
import { throughTheGate } from '../../../gate/run.js';
import { publicUrl } from '../../../git/url.js';
import type { Download, Package } from '../../download.js';
import { loginsIn, npmDefault, userNpmrc } from '../project/npmrc.js';
import { readNpmConfig, text, type Json } from '../query.js';
import { hostOf, wordSource } from './lockfiles.js';
import { registryOf, withSlash } from './names.js';

/** The user's own copy of a tool, and its settings away from any project. */
export interface OwnTool {
  program: string;
  config: Json;
  /** Whether their settings name this registry or host, or it is npm's default. */
  names(registryOrHost: string): Promise<boolean>;
}

const plain = (url: string): string => withSlash(publicUrl(url, '/'));

export const configured = (config: Json, scope: string): string | undefined => {
  const url = text(config[scope ? `${scope}:registry` : 'registry']);
  return url && plain(url);
};

async function readOwn(tool: string): Promise<OwnTool> {
  const program = findApprovedProgram(tool);
  if (!program) throw new UserError(`${tool} ${whyNotFound(tool)}`);
  const config = await readNpmConfig(program, [], throughTheGate());
  const named = [
    ...Object.entries(config).flatMap(([key, url]) => (/^(@[^:]+:)?registry$/.test(key) && text(url)) || []),
    ...loginsIn([await userNpmrc()]).map((login) => login.replace(/:[^:]*$/, '')),
  ].map(plain);
  const isAmong = (urls: string[], one: string): boolean => urls.some((url) => url === one || hostOf(url) === one);
  let byDefault: Promise<string[]> | undefined;
  const readDefault = async (): Promise<string[]> => [(await npmDefault())?.value ?? []].flat().map(plain);
  return {
    program,
    config,
    names: async (one) => isAmong(named, one) || isAmong(await (byDefault ??= readDefault()), one),
  };
}

const known = new Map<string, Promise<OwnTool>>();

export function ownTool(tool: string): Promise<OwnTool> {
  const own = known.get(tool) ?? readOwn(tool);
  known.set(tool, own);
  return own;
}

export async function restrict(download: Download): Promise<Download> {
  const own = await ownTool(download.tool);
  const { registries, packages, wanted } = download;
  const placesOf = ({ name, host }: Pick<Package, 'name' | 'host'>): string[] => [
    registryOf(name, registries) ?? 'no registry',
    ...(host ? [host] : []),
  ];
  const everything = [...packages, ...wanted.flat()];
  const refused = new Set<string>();
  for (const place of unique([...Object.values(registries), ...everything.flatMap(placesOf)]))
    if (!(await own.names(place))) refused.add(place);
  const refusedFor = (one: Pick<Package, 'name' | 'host'>): string | undefined =>
    placesOf(one).find((place) => refused.has(place));
  return {
    ...download,
    registries: Object.fromEntries(Object.entries(registries).filter(([, url]) => !refused.has(url))),
    shutScopes: Object.keys(registries).filter((scope) => scope !== '' && refused.has(registries[scope] ?? '')),
    packages: packages.filter((one) => !refusedFor(one)),
    wanted: wanted.map((some) => some.filter((one) => !refusedFor(one))).filter((some) => some.length > 0),
    leftOut: unique([
      ...download.leftOut,
      ...everything.flatMap((one) => (refusedFor(one) ? wordSource(one.name, refusedFor(one) ?? '') : [])),
    ]),
  };
}
