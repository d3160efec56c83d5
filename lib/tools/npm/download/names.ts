// What may stand in an entry. None of these can be read as an option, a path or a URL.

import type { Wanted } from '../../download.js';

export const isName = (name: string): boolean => name.length <= 214 && /^(@[\w~-][\w.~-]*\/)?\w[\w.~-]*$/.test(name);
export const isVersion = (version: string): boolean => /^\d+\.\d+\.\d+[\w.+-]{0,200}$/.test(version);
export const isRange = (range: string): boolean =>
  /^[\w.*^~<>=|+ -]{0,256}$/.test(range) && !/^\s*\.|\.(tgz|tar|tar.gz)\s*$/i.test(range);
export const isIntegrity = (text: string): boolean => /^sha\d+-[\w+/]+=*( sha\d+-[\w+/]+=*){0,3}$/.test(text);

export const scopeOf = (name: string): string => /^@[^/]+/.exec(name)?.[0] ?? '';

export const registryOf = (name: string, registries: Record<string, string>): string | undefined =>
  registries[scopeOf(name)] ?? registries[''];

export const withSlash = (url: string): string => url.replace(/\/?$/, '/');

export const usualPath = (name: string, version: string): string => `${name}/-/${name.split('/').pop()}-${version}.tgz`;

/** Splits `name@rest`. A scope's own `@` stays with the name. */
export function splitSpec(spec: string): [name: string, rest: string] {
  const at = spec.indexOf('@', 1);
  return at < 0 ? [spec, ''] : [spec.slice(0, at), spec.slice(at + 1)];
}

/** Undefined for a dependency that comes from no registry. */
export function wantedOf(key: string, spec: string, isOptional = false): Wanted | undefined {
  const [name, range] = spec.startsWith('npm:') ? splitSpec(spec.slice(4)) : [key, spec];
  return isName(key) && isName(name) && isRange(range) && isRange(name.replace(/^@.*\//, ''))
    ? { key, name, range, isOptional: isOptional || undefined }
    : undefined;
}

/** Settings as the variables that these tools read. */
export const asVariables = (tools: readonly string[], settings: Record<string, string>): Record<string, string> =>
  Object.fromEntries(
    tools.flatMap((tool) => Object.entries(settings).map(([name, value]) => [`${tool}_config_${name}`, value])),
  );
