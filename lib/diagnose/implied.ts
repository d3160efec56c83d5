// What the command line says and the output does not.

import { basename } from 'node:path';
import { isLoopback } from '../access/match.js';
import type { CommandLine } from './command.js';
import { urlIn, type Address } from './extract.js';
import { saysNoConnection } from './quiet-exits.js';
import type { Suspicion } from './types.js';

/** Undefined unless the command names exactly one host. */
export function addressOf(text: string): Address | undefined {
  const addresses = (text.match(/\bhttps?:\/\/\S{1,300}/g) ?? []).flatMap((url) => urlIn(url) ?? []);
  return new Set(addresses.map(({ resource }) => resource)).size === 1 ? addresses[0] : undefined;
}

export function withCommandLine(suspicions: readonly Suspicion[], line: CommandLine, exitCode?: number): Suspicion[] {
  const address = addressOf(line.text);
  const isCutOff = exitCode !== undefined && saysNoConnection(line, exitCode);
  if (suspicions.length === 0 && isCutOff && address && !line.hidesStatus)
    return [{ capability: 'network', ...address, wording: 'vague' }];
  // A package manager that is given one URL goes to its registry too.
  const isOnlyHost =
    /^(curl|wget|http|python[\d.]*|node|ruby)$/.test(basename(line.words[0] ?? '')) && !line.words.includes('-m');
  const named = isOnlyHost && !isLoopback(address?.resource ?? null) ? address : undefined;
  const database = line.words
    .map((word) => word.replace(/^--[\w-]+=/, ''))
    .find((word) => /^[^\s]*\.(db|sqlite3?)$|^[/~].*\.(db|sqlite3?)$/.test(word));
  return suspicions.map((one) => {
    if (one.resource !== null) return one;
    if (one.capability === 'write' && one.hidesReason) return { ...one, resource: database ?? null };
    return one.capability === 'network' && one.detail !== 'socks' ? { ...one, ...named } : one;
  });
}
