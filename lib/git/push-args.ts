/** A parsed `git push` command line. */
export interface PushArgs {
  target: string | undefined;
  refspecs: string[];
  /** Long option names, each with the values it was given. A `--no-` form removes its option, and is kept too. */
  options: Map<string, (string | undefined)[]>;
  /** Every option in its long form, in the order given. */
  spelledOut: string[];
}

const SHORT: Record<string, string> = {
  u: 'set-upstream',
  f: 'force',
  n: 'dry-run',
  d: 'delete',
  o: 'push-option',
  q: 'quiet',
  v: 'verbose',
  4: 'ipv4',
  6: 'ipv6',
};
const NEED_VALUE = ['repo', 'receive-pack', 'exec', 'push-option', 'recurse-submodules'];
const LONG = [
  ...new Set([...Object.values(SHORT), ...NEED_VALUE]),
  ...'all branches mirror tags follow-tags prune atomic signed verify thin progress porcelain'.split(' '),
  ...['force-with-lease', 'force-if-includes'],
].flatMap((name) => [name, `no-${name}`]);

/** Git accepts any unambiguous prefix of a long option. */
function fullName(given: string): string | undefined {
  const candidates = LONG.filter((name) => name.startsWith(given));
  return LONG.includes(given) ? given : candidates.length === 1 ? candidates[0] : undefined;
}

/** Undefined when an option is one that rw does not know, and so cannot replay faithfully. */
export function parsePushArgs(args: readonly string[]): PushArgs | undefined {
  const rest = [...args];
  const positional: string[] = [];
  const spelledOut: string[] = [];
  const options: PushArgs['options'] = new Map();
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--' || word === '--end-of-options') positional.push(...rest.splice(0));
    else if (!/^-./.test(word)) positional.push(word);
    else {
      const [, long, assigned] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
      const name = long === undefined ? SHORT[word.charAt(1)] : fullName(long);
      if (name === undefined) return undefined;
      const attached = long === undefined ? word.slice(2) || undefined : assigned;
      const needsValue = NEED_VALUE.includes(name);
      if (long === undefined && attached && !needsValue) rest.unshift(`-${attached}`);
      const value = needsValue ? (attached ?? rest.shift()) : assigned;
      if (needsValue && value === undefined) return undefined;
      spelledOut.push(value === undefined ? `--${name}` : `--${name}=${value}`);
      options.delete(name.startsWith('no-') ? name.slice(3) : `no-${name}`);
      options.set(name, [...(options.get(name) ?? []), value]);
    }
  }
  return { target: positional[0] ?? options.get('repo')?.at(-1), refspecs: positional.slice(1), options, spelledOut };
}
