// What the command line says and the output does not.

import { basename } from 'node:path';
import { isLoopback } from '../agents/grants.js';
import type { CommandLine } from './command.js';
import { urlIn, type Address } from './extract.js';
import type { Suspicion } from './types.js';

/** The exit codes by which a program that was told to be quiet says that it never got through. */
const NO_CONNECTION: Record<string, number[]> = { curl: [5, 6, 7], wget: [4] };

/** Undefined unless the command names exactly one host. */
export function addressOf(text: string): Address | undefined {
  const addresses = (text.match(/\bhttps?:\/\/\S{1,300}/g) ?? []).flatMap((url) => urlIn(url) ?? []);
  return new Set(addresses.map(({ resource }) => resource)).size === 1 ? addresses[0] : undefined;
}

export function withCommandLine(suspicions: readonly Suspicion[], line: CommandLine, exitCode?: number): Suspicion[] {
  const address = addressOf(line.text);
  const isCutOff = exitCode !== undefined && NO_CONNECTION[basename(line.words[0] ?? '')]?.includes(exitCode);
  if (suspicions.length === 0 && isCutOff && address && !line.hidesStatus)
    return [{ capability: 'network', ...address, wording: 'vague' }];
  // A package manager that is given one URL goes to its registry too.
  const isOnlyHost =
    /^(curl|wget|http|python[\d.]*|node|ruby)$/.test(basename(line.words[0] ?? '')) && !line.words.includes('-m');
  const named = isOnlyHost && !isLoopback(address?.resource ?? null) ? address : undefined;
  return suspicions.map((one) => (one.capability === 'network' && one.resource === null ? { ...one, ...named } : one));
}
