import { shortRef } from '../git/refs.js';

/** What a list of globs says of a ref. It is `silent` where it only leaves other refs out, or is empty. */
export type RefGlobs = (ref: string) => 'in' | 'out' | 'silent';

export const isNegated = (glob: string): boolean => glob.startsWith('!');

/** A glob may name a ref in full, or by its short name. One that starts with `!` leaves out, wherever it stands. */
export async function compileGlobs(globs: readonly string[]): Promise<RefGlobs> {
  if (globs.length === 0) return () => 'silent';
  const { default: picomatch } = await import('picomatch');
  function matcher(some: string[]): (ref: string) => boolean {
    const matches = picomatch(some.filter(Boolean), { bash: true, nonegate: true, noextglob: true });
    return (ref) => matches(ref) || (!shortRef(ref).startsWith('refs/') && matches(shortRef(ref)));
  }
  const isIn = matcher(globs.filter((glob) => !isNegated(glob)));
  const isOut = matcher(globs.filter(isNegated).map((glob) => glob.slice(1)));
  return (ref) => (isOut(ref) ? 'out' : globs.every(isNegated) ? 'silent' : isIn(ref) ? 'in' : 'out');
}
