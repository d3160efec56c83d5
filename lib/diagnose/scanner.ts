import { RULES } from './rules/index.js';
import type { Suspicion } from './types.js';
import { WordSearch } from './word-search.js';

/** How much of a very long line is read on each side of a trigger. */
const REACH = 600;
const CHUNK = 2 ** 16;
const LONGEST_CARRY = 8 * REACH;
const PER_CAPABILITY = 12;

/** A failure that is the program's own. */
const OWN_FAILURE =
  /AssertionError|ERR_ASSERTION|expect\(\w+\)|assert(?:\.\w+)?\(received|\bECONNREFUSED (?:127|::1|localhost)/;
const OWN_TRIGGERS = ['Assertion', '(received', 'expect(', 'ECONNREFUSED', 'sandbox blocks', 'unreachable from here'];
let wordSearch: WordSearch | undefined;
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b(?:\[[0-9;:?]{0,40}[@-~]|\][^\x07\x1b\n]{0,300}(?:\x07|\x1b\\))/g;
const TIME_STAMP = /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]? /;
/** Lines that only talk about an error: test titles, expected values, diffs and quoted source. */
const QUOTING =
  /^\s*(?:[✓✔√✕×✖●] (?!.*Error)|(?:not )?ok \d|# Subtest|[+-]? ?(?:Expected|Received|expected:|actual:)|[+-] +['"]|>? *\d+ ?\|)/;

/** Rust gives the cause on a line of its own, below what it was doing. */
const BARE_CAUSE = /^\s+(?:\d+: )?[\w -]+ \(os error \d+\)$/;

/** Finds suspicions in output as it streams by, in linear time and constant memory. */
export class Scanner {
  private readonly found = new Map<string, Suspicion>();
  private readonly unfinished = new Map<number, Buffer>();
  private readonly work = Buffer.alloc(LONGEST_CARRY + CHUNK + 4);
  private readonly recent: string[] = [];
  private hasOwnFailure = false;
  /** What inner wrappers have already said. */
  advice = '';

  write(chunk: Buffer, stream = 0): void {
    for (let offset = 0; offset < chunk.length; offset += CHUNK) {
      const carried = this.unfinished.get(stream)?.copy(this.work) ?? 0;
      const text = this.work.subarray(0, carried + chunk.copy(this.work, carried, offset, offset + CHUNK));
      const lineStart = text.lastIndexOf(0x0a) + 1;
      const isEndless = text.length - lineStart > LONGEST_CARRY;
      this.unfinished.set(stream, Buffer.from(text.subarray(isEndless ? -3 * REACH : lineStart)));
      this.search(isEndless ? text.length : lineStart, isEndless ? REACH : 0);
    }
  }

  finish(): Suspicion[] {
    for (const rest of this.unfinished.values()) this.search(rest.copy(this.work), 0);
    this.unfinished.clear();
    return [...this.found.values()].filter((suspicion) => !(suspicion.weak && this.hasOwnFailure));
  }

  /**
   * Searches the start of `work`. Only the few lines with a trigger are ever decoded. A trigger within `margin` of the
   * end is left for the next chunk, which brings the rest of its line.
   */
  private search(length: number, margin: number): void {
    const { work } = this;
    const triggers = (wordSearch ??= new WordSearch([...RULES.flatMap((rule) => rule.triggers), ...OWN_TRIGGERS]));
    const hasEscapes = work.subarray(0, length).includes(0x1b);
    const end = hasEscapes ? work.write(work.toString('latin1', 0, length).replace(ESCAPES, ''), 'latin1') : length;
    const isBreak = (index: number): boolean => work[index] === 0x0a || work[index] === 0x0d;
    for (let hit = triggers.find(work, 0, end); hit >= 0 && hit < end - margin;) {
      let [start, stop] = [hit, hit];
      while (start > 0 && hit - start < REACH && !isBreak(start - 1)) start--;
      while (stop < end && stop - hit < REACH && !isBreak(stop)) stop++;
      const line = work.toString('utf8', start, stop);
      this.read(
        line
          .replace(/[\uFEFF\uFFFD\0]/g, '')
          .replace(TIME_STAMP, '')
          .trimEnd(),
      );
      hit = triggers.find(work, stop - hit < REACH ? Math.max(stop, hit + 1) : hit + REACH / 2, end);
    }
  }

  private read(line: string): void {
    if (line === this.recent.at(-1)) return;
    if (/^\s*rw: /.test(line)) {
      this.advice = `${this.advice}${line}\n`.slice(-16_384);
    } else if (OWN_FAILURE.test(line)) {
      this.hasOwnFailure = true;
    } else if (!QUOTING.test(line)) {
      const whole = BARE_CAUSE.test(line) ? `${this.recent.at(-1) ?? ''}: ${line.trim()}` : line;
      for (const rule of RULES) {
        const suspicion = rule.match(whole, this.recent);
        if (!suspicion) continue;
        this.keep(suspicion);
        break;
      }
    }
    if (this.recent.push(line) > 3) this.recent.shift();
  }

  private keep(suspicion: Suspicion): void {
    const { capability, resource, needsProof = false } = suspicion;
    const key = `${capability} ${resource} ${needsProof}`;
    const earlier = this.found.get(key);
    if (earlier) {
      earlier.weak &&= suspicion.weak;
      earlier.port ??= suspicion.port;
      earlier.detail ??= suspicion.detail;
      return;
    }
    const alike = [...this.found.values()].filter(
      (other) => other.capability === capability && Boolean(other.needsProof) === needsProof,
    );
    if (alike.length < PER_CAPABILITY) this.found.set(key, suspicion);
  }
}

export function scanText(text: Buffer | string): Suspicion[] {
  const scanner = new Scanner();
  scanner.write(Buffer.from(text));
  return scanner.finish();
}
