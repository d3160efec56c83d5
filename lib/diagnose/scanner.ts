import { RULES } from './rules/index.js';
import type { Suspicion } from './types.js';

/** How much of a very long line is read on each side of a trigger. */
const REACH = 600;
const PER_CAPABILITY = 12;

/** A failure that is the program's own. */
const OWN_FAILURE =
  /AssertionError|ERR_ASSERTION|expect\(\w+\)|assert(?:\.\w+)?\(received|\bECONNREFUSED (?:127|::1|localhost)/;
const TRIGGER = new RegExp(
  [...RULES.map((rule) => rule.trigger.source), 'Assertion|\\(received|expect\\(|ECONNREFUSED|rw: '].join('|'),
  'gi',
);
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
  private readonly unfinished = new Map<number, string>();
  private readonly recent: string[] = [];
  private hasOwnFailure = false;
  /** What inner wrappers have already said. */
  advice = '';

  /** Bytes are searched as Latin-1, which costs no decoding; only the few lines with a trigger become UTF-8. */
  write(chunk: Buffer, stream = 0): void {
    const text = (this.unfinished.get(stream) ?? '') + chunk.toString('latin1');
    const lineStart = text.lastIndexOf('\n') + 1;
    const isEndless = text.length - lineStart > 8 * REACH;
    this.search(isEndless ? text : text.slice(0, lineStart), isEndless ? REACH : 0);
    this.unfinished.set(stream, text.slice(isEndless ? -3 * REACH : lineStart));
  }

  finish(): Suspicion[] {
    for (const rest of this.unfinished.values()) this.search(rest, 0);
    this.unfinished.clear();
    return [...this.found.values()].filter((suspicion) => !(suspicion.weak && this.hasOwnFailure));
  }

  /** A trigger within `margin` of the end is left for the next chunk, which brings the rest of its line. */
  private search(raw: string, margin: number): void {
    const text = raw.includes('\x1b') ? raw.replace(ESCAPES, '') : raw;
    TRIGGER.lastIndex = 0;
    for (let hit = TRIGGER.exec(text); hit && hit.index < text.length - margin; hit = TRIGGER.exec(text)) {
      const before = text.slice(Math.max(0, hit.index - REACH), hit.index);
      const after = /^[^\r\n]*/.exec(text.slice(hit.index, hit.index + REACH))?.[0] ?? '';
      const start = Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1;
      TRIGGER.lastIndex = hit.index + Math.min(after.length, after.length < REACH ? REACH : REACH / 2);
      const line = Buffer.from(before.slice(start) + after, 'latin1').toString();
      this.read(
        line
          .replace(/[\uFEFF\uFFFD\0]/g, '')
          .replace(TIME_STAMP, '')
          .trimEnd(),
      );
    }
  }

  private read(line: string): void {
    if (line === this.recent.at(-1)) return;
    if (line.startsWith('rw: ')) {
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
