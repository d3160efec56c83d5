import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { isLoopback } from '../access/match.js';
import { unescapeBytes } from './extract.js';
import { Flood } from './flood.js';
import { inEnglish } from './languages.js';
import { readLine, type Reading } from './line.js';
import { TRIGGERS } from './triggers.js';
import type { Machine, Scanned, Surroundings, Suspicion } from './types.js';

/** How much of a very long line is read on each side of a trigger. */
const REACH = 600;
/** How much text above and below a line its surroundings may come from. */
const NEARBY = 1000;
const NEARBY_LINES = 5;
const MARGIN = REACH + NEARBY;
/** Text is searched in pieces of this size, however it was written. */
const BATCH = 2 ** 15;
const TAIL = 2 ** 14;
const PER_CAPABILITY = 12;

/** Every line that rw prints starts so. */
export const ADVICE = /^\s*rw: /;
const ANY_ADVICE = /(?:^|[\r\n]) {0,8}rw: /;
const OWN_FAILURE = /AssertionError|ERR_ASSERTION|expect\(\w+\)|assert(?:\.\w+)?\(received/;
const LATER_ERROR = /^[ \t]*(?:error|fatal|FAIL)\b/im;
const TIME_STAMP = /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]? /;
const STRENGTH = { ordinary: 0, vague: 1, refusal: 2, rare: 3 };

const ANY_TRIGGER = new RegExp(TRIGGERS.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')).join('|'), 'gi');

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

const isOrdinary = ({ wording }: Suspicion): boolean => wording === 'ordinary';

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
  private readonly found = new Map<string, Reading>();
  private readonly streams = new Map<number, Stream>();
  private flood = new Flood();
  private hasOwnFailure = false;
  private hasUnknownRefusal = false;
  private hasAdvice = false;

  /** `isOwn` is false for a line that the command only quoted. */
  constructor(
    private readonly machine: Machine,
    private readonly isOwn: (line: string) => boolean = () => true,
  ) {}

  write(chunk: Buffer | string, id = 0): void {
    const stream = this.streams.get(id) ?? { decoder: new StringDecoder(), raw: '', text: '', from: 0 };
    this.streams.set(id, stream);
    const text = stream.decoder.write(chunk);
    for (let start = 0; start < text.length; start += BATCH) {
      stream.raw += text.slice(start, start + BATCH);
      if (stream.raw.length >= BATCH) this.search(stream, false);
    }
  }

  finish(): Scanned {
    const streams = [...this.streams.values()];
    for (const stream of streams) this.search(stream, true);
    // A command says at its end why it failed, so the end is read whatever came before.
    for (const stream of this.flood.hasSkipped ? streams : []) {
      this.flood = new Flood();
      stream.from = stream.text.indexOf('\n', stream.text.length - MARGIN) + 1;
      this.search(stream, true);
    }
    const tail = streams.map(({ text }) => text).join('\n');
    const { hasAdvice, hasOwnFailure } = this;
    const readings = [...this.found.values()];
    const wasRefusedLocally = readings.some(({ suspicion: one }) => isOrdinary(one) && isLoopback(one.resource));
    const isOutweighed = ({ wording, resource }: Suspicion): boolean =>
      hasOwnFailure
        ? wording === 'vague' || wording === 'ordinary'
        : wording === 'vague' && wasRefusedLocally && resource === null;
    const hasLaterError = LATER_ERROR.test(tail);
    const all = readings.filter(
      ({ suspicion, isWarning }) => !isOutweighed(suspicion) && !(isWarning && hasLaterError),
    );
    const isSaidOutright = all.some(({ suspicion, isGuess }) => !isGuess && !isOrdinary(suspicion));
    return {
      suspicions: all.filter(({ isGuess }) => !(isGuess && isSaidOutright)).map(({ suspicion }) => suspicion),
      hasAdvice,
      hasUnknownRefusal: this.hasUnknownRefusal && !hasOwnFailure,
      hasOwnFailure,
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
    this.hasAdvice ||= text.includes('rw: ') && ANY_ADVICE.test(text);
    let { from } = stream;
    for (;;) {
      ANY_TRIGGER.lastIndex = from;
      const hit = ANY_TRIGGER.exec(text);
      if (!hit || hit.index >= limit) break;
      from = this.flood.isSpent(hit[0]) ? hit.index + hit[0].length : this.readAround(text, hit.index, hit[0]);
    }
    stream.text = text.slice(-TAIL);
    stream.from = Math.max(from, limit) - (text.length - stream.text.length);
  }

  /** Returns where the search goes on. */
  private readAround(text: string, hit: number, word: string): number {
    const isBreak = (index: number): boolean => text[index] === '\n' || text[index] === '\r';
    let [start, stop] = [hit, hit];
    while (start > 0 && hit - start < REACH && !isBreak(start - 1)) start--;
    while (stop < text.length && stop - hit < REACH && !isBreak(stop)) stop++;
    const line = text.slice(start, stop);
    if (this.flood.admits(line, word)) {
      this.read(tidy(line), {
        ...this.machine,
        before: tidyLines(text.slice(Math.max(0, start - NEARBY), start)).slice(-NEARBY_LINES),
        after: tidyLines(text.slice(stop, stop + NEARBY)).slice(0, NEARBY_LINES),
      });
    }
    return stop - hit < REACH ? stop : hit + REACH / 2;
  }

  private read(line: string, surroundings: Surroundings): void {
    if (ADVICE.test(line)) return;
    if (OWN_FAILURE.test(line)) return void (this.hasOwnFailure = true);
    const found = readLine(unescapeBytes(inEnglish(line)), surroundings);
    if (!found || !this.isOwn(line)) return;
    if (found === 'unknown') this.hasUnknownRefusal = true;
    else this.keep(found);
  }

  private keep(reading: Reading): void {
    const { suspicion } = reading;
    const key = `${suspicion.capability} ${suspicion.resource} ${isOrdinary(suspicion)}`;
    const earlier = this.found.get(key);
    if (earlier) {
      const kept = earlier.suspicion;
      earlier.isWarning &&= reading.isWarning;
      earlier.isGuess &&= reading.isGuess;
      if (STRENGTH[suspicion.wording] > STRENGTH[kept.wording]) kept.wording = suspicion.wording;
      kept.isFromNode ||= suspicion.isFromNode;
      kept.port ??= suspicion.port;
      kept.detail ??= suspicion.detail;
      return;
    }
    const alike = [...this.found.values()].filter(
      (other) =>
        other.suspicion.capability === suspicion.capability && isOrdinary(other.suspicion) === isOrdinary(suspicion),
    );
    if (alike.length < PER_CAPABILITY) this.found.set(key, reading);
  }
}

export function scanText(text: Buffer | string, machine: Machine, isOwn?: (line: string) => boolean): Scanned {
  const scanner = new Scanner(machine, isOwn);
  scanner.write(text);
  return scanner.finish();
}
