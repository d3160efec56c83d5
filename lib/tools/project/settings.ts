// Values from files and variables, each with where it came from.

import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { swallow } from '../../base/debug.js';
import { abbreviateHome, expandHome, xdgDir } from '../../base/paths.js';
import { isUtf16 } from '../../base/text.js';
import { isExposed } from '../../gate/exposed.js';
import { lstat } from '../../gate/look.js';
import { MIB, readText } from '../../gate/read.js';
import { run } from '../../gate/run.js';
import type { Format } from './formats.js';

export interface Origin {
  source: string;
  /** It is the user's own setting, or the tool's default: no sandbox could have written it. */
  isUsers: boolean;
}

export type ToolSetting = Origin & { value: string };
export type Document = Origin & { data: unknown };

/** Undefined for a missing file. What is thrown says what is wrong, and quotes nothing, as settings hold tokens. */
export async function readData(path: string, format: Format, limit = MIB): Promise<unknown> {
  if (!lstat(path)) return undefined;
  const text = readText(path, limit);
  if (isUtf16(text)) throw new Error('it is not UTF-8 text');
  try {
    return await format.parse(text);
  } catch {
    throw new Error(`it is not valid ${format.name}`);
  }
}

/** A file outside the project. One that cannot be used is left to the tool to complain of. */
export async function userFile(path: string, format: Format): Promise<Document> {
  const data = await readData(path, format).catch(swallow);
  return { source: abbreviateHome(path), isUsers: !isExposed(path), data };
}

export function variable(...names: string[]): ToolSetting | undefined {
  const name = names.find((one) => process.env[one]);
  return name === undefined ? undefined : { value: process.env[name] ?? '', source: `$${name}`, isUsers: true };
}

export function byDefault(tool: string, value: string | undefined): ToolSetting | undefined {
  return value ? { value, source: `${tool}'s default`, isUsers: true } : undefined;
}

const isTable = (data: unknown): data is Record<string, unknown> => typeof data === 'object' && data !== null;

/** What lies under these keys, in data of any shape. The key `*` stands for every item of a list or a table. */
export function valuesAt(data: unknown, ...keys: string[]): unknown[] {
  const below = (items: unknown[], key: string): unknown[] =>
    items.filter(isTable).flatMap((item) => (key === '*' ? Object.values(item) : [item[key]]));
  return keys.reduce(below, [data]).filter((value) => value !== undefined);
}

export const keysAt = (data: unknown, ...keys: string[]): string[] =>
  valuesAt(data, ...keys)
    .filter(isTable)
    .flatMap((table) => Object.keys(table));

export const stringsAt = (data: unknown, ...keys: string[]): string[] =>
  valuesAt(data, ...keys).filter((value) => typeof value === 'string');

/** Another value, with the same origin as this one. */
export const sayingAlso = ({ source, isUsers }: Origin, value: string): ToolSetting => ({ source, isUsers, value });

export function settingsAt(documents: readonly Document[], ...keys: string[]): ToolSetting[] {
  return documents.flatMap((document) => stringsAt(document.data, ...keys).map((value) => sayingAlso(document, value)));
}

/** From the first of the documents that has it. */
export const settingAt = (documents: readonly Document[], ...keys: string[]): ToolSetting | undefined =>
  settingsAt(documents, ...keys).find(({ value }) => value !== '');

export const wordsOf = (setting: ToolSetting | undefined): ToolSetting[] =>
  setting ? (setting.value.match(/\S+/g) ?? []).map((word) => sayingAlso(setting, word)) : [];

export const inHome = (...names: string[]): string => join(homedir(), ...names);
export const xdgCache = (name: string): string => join(xdgDir('XDG_CACHE_HOME', '.cache'), name);
export const xdgConfig = (name: string): string => join(xdgDir('XDG_CONFIG_HOME', '.config'), name);
export const isMac = (): boolean => process.platform === 'darwin';
export const systemCache = (name: string): string => (isMac() ? inHome('Library/Caches', name) : xdgCache(name));

export interface ToolFolder {
  /** Undefined where the setting is relative, and so names a folder in whichever project the tool runs in. */
  folder: string | undefined;
  source: string;
}

/** The first of the settings that is the user's own, or else the default. */
export function placeOf(tool: string, usual: string, ...settings: (ToolSetting | undefined)[]): ToolFolder {
  const { value = usual, source = `${tool}'s default` } = settings.find((setting) => setting?.isUsers) ?? {};
  const path = expandHome(value);
  return { folder: isAbsolute(path) ? resolve(path) : undefined, source };
}

/** No version manager may fetch a toolchain, and no tool may look for an update or hand over to another copy. */
const STAYS_OFFLINE = {
  COREPACK_ENABLE_NETWORK: '0',
  GOTOOLCHAIN: 'local',
  RUSTUP_AUTO_INSTALL: '0',
  MISE_OFFLINE: '1',
  YARN_IGNORE_PATH: '1',
  npm_config_update_notifier: 'false',
};

/** What the user's own copy of a program prints, away from the project. Empty where there is none, or it fails. */
export async function ask(argv: readonly string[], env = process.env): Promise<string> {
  const { ok, stdout } = await run(argv, { env: { ...env, ...STAYS_OFFLINE }, timeoutMs: 20_000 });
  return ok ? stdout.trim() : '';
}
