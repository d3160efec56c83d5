import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { unescapeBytes } from './extract.js';
import { inEnglish } from './languages.js';
import { readLine, wordsPattern } from './line.js';
import { TRIGGERS } from './triggers.js';
import type { Machine, Scanned, Surroundings, Suspicion } from './types.js';

/** How much of a very long line is read on each side of a trigger. */
const REACH = 600;
/** How much text above and below a line its surroundings may come from. */
const NEARBY = 1000;
const NEARBY_LINES = 5;
const MARGIN = REACH + NEARBY;
/** Text is searched in pieces of at least this size, however it was written. */
const BATCH = 2 ** 15;
const TAIL = 2 ** 14;
const PER_CAPABILITY = 12;

const ADVICE = /^\s*rw: /;
const OWN_FAILURE =
  /AssertionError|ERR_ASSERTION|expect\(\w+\)|assert(?:\.\w+)?\(received|\bECONNREFUSED (?:127|::1|localhost)/;
const LATER_ERROR = /^\s*(?:error|fatal|FAIL)\b/im;
const TIME_STAMP = /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]? /;

const ANY_TRIGGER = wordsPattern(TRIGGERS, 'gi');

const tidy = (line: string): string =>
  line
    .replace(/[\uFEFF\uFFFD\0]/g, '')
    .replaceAll('\u00A0', ' ')
    .replace(TIME_STAMP, '')
    .trimEnd();
const tidyLines = (text: string): string[] =>
  text
    .split(/[\r\n]/)
    .map(tidy)
    .filter(Boolean);

interface Stream {
  decoder: StringDecoder;
  /** Not yet cleared of colour codes. */
  raw: string;
  text: string;
  /** Where in `text` the search goes on. */
  from: number;
}

/** Finds suspicions in output as it streams by, in linear time and constant memory. */
export class Scanner {
  private readonly found = new Map<string, Suspicion>();
  private readonly streams = new Map<number, Stream>();
  private hasOwnFailure = false;
  private hasUnknownRefusal = false;
  private advice = '';

  constructor(private readonly machine: Machine) {}

  write(chunk: Buffer | string, id = 0): void {
    const stream = this.streams.get(id) ?? { decoder: new StringDecoder(), raw: '', text: '', from: 0 };
    this.streams.set(id, stream);
    stream.raw += stream.decoder.write(chunk);
    if (stream.raw.length >= BATCH) this.search(stream, false);
  }

  finish(): Scanned {
    const streams = [...this.streams.values()];
    for (const stream of streams) this.search(stream, true);
    const tail = streams.map(({ text }) => text).join('\n');
    const all = [...this.found.values()].filter(
      ({ weak, isWarning }) => !(weak && this.hasOwnFailure) && !(isWarning && LATER_ERROR.test(tail)),
    );
    const isSaidOutright = all.some(({ isGuess, needsProof }) => !isGuess && !needsProof);
    const suspicions = all.filter(({ isGuess }) => !(isGuess && isSaidOutright));
    return {
      suspicions,
      advice: this.advice,
      hasUnknownRefusal: this.hasUnknownRefusal && !this.hasOwnFailure,
      hasOwnFailure: this.hasOwnFailure,
      tail,
    };
  }

  /** Unless it is the last, a search leaves the end of the text for the next, which brings the lines that follow. */
  private search(stream: Stream, isLast: boolean): void {
    // A colour code may be cut in two, so the newest one waits for more.
    const escape = isLast ? -1 : stream.raw.indexOf('\x1b', stream.raw.length - 40);
    const whole = escape < 0 ? stream.raw : stream.raw.slice(0, escape);
    stream.raw = stream.raw.slice(whole.length);
    const text = stream.text + (whole.includes('\x1b') ? stripVTControlCharacters(whole) : whole);
    const limit = isLast ? text.length : text.length - MARGIN;
    let { from } = stream;
    for (;;) {
      ANY_TRIGGER.lastIndex = from;
      const hit = ANY_TRIGGER.exec(text)?.index ?? Infinity;
      if (hit >= limit) break;
      from = this.readAround(text, hit);
    }
    stream.text = text.slice(-TAIL);
    stream.from = Math.max(from, limit) - (text.length - stream.text.length);
  }

  /** Returns where the search goes on. */
  private readAround(text: string, hit: number): number {
    const isBreak = (index: number): boolean => text[index] === '\n' || text[index] === '\r';
    let [start, stop] = [hit, hit];
    while (start > 0 && hit - start < REACH && !isBreak(start - 1)) start--;
    while (stop < text.length && stop - hit < REACH && !isBreak(stop)) stop++;
    this.read(tidy(text.slice(start, stop)), {
      ...this.machine,
      before: tidyLines(text.slice(Math.max(0, start - NEARBY), start)).slice(-NEARBY_LINES),
      after: tidyLines(text.slice(stop, stop + NEARBY)).slice(0, NEARBY_LINES),
    });
    return stop - hit < REACH ? stop : hit + REACH / 2;
  }

  private read(line: string, surroundings: Surroundings): void {
    if (ADVICE.test(line)) this.advice = `${this.advice}${line}\n`.slice(-TAIL);
    else if (OWN_FAILURE.test(line)) this.hasOwnFailure = true;
    else {
      const found = readLine(unescapeBytes(inEnglish(line)), surroundings);
      if (found === 'unknown') this.hasUnknownRefusal = true;
      else if (found) this.keep(found);
    }
  }

  private keep(suspicion: Suspicion): void {
    const { capability, resource, needsProof = false } = suspicion;
    const key = `${capability} ${resource} ${needsProof}`;
    const earlier = this.found.get(key);
    if (earlier) {
      earlier.weak &&= suspicion.weak;
      earlier.isWarning &&= suspicion.isWarning;
      earlier.isGuess &&= suspicion.isGuess;
      earlier.isRare ||= suspicion.isRare;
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

export function scanText(text: Buffer | string, machine: Machine): Scanned {
  const scanner = new Scanner(machine);
  scanner.write(text);
  return scanner.finish();
}
