const FOLD = 0x20;
const FOLD_FOUR = 0x20202020;
const SLOT_BITS = 16;

/** A word, folded to one case, and where in it the four bytes lie that lead to it. */
interface Candidate {
  word: Uint8Array;
  offset: number;
  /** Another that the same four bytes lead to. */
  next: Candidate | undefined;
}

const slotOf = (group: number): number => Math.imul(group | FOLD_FOUR, -1640531535) >>> (32 - SLOT_BITS);

/** The hot loop, kept small so that it compiles to a few instructions. */
function nextUsed(groups: Int32Array, from: number, slots: Uint16Array): number {
  let index = from;
  while (index < groups.length && slots[slotOf(groups[index] as number)] === 0) index++;
  return index;
}

function isAt(text: Uint8Array, start: number, word: Uint8Array): boolean {
  let index = word.length - 1;
  while (index >= 0 && ((text[start + index] as number) | FOLD) === word[index]) index--;
  return index < 0;
}

/**
 * Finds any of many words, ignoring case, many times faster than a regular expression of them all: it looks at the
 * text four aligned bytes at a time. However a word of five or more lies, one such group has three of its bytes.
 */
export class WordSearch {
  /** An index into `candidates`, whose first is never used. */
  private readonly slots = new Uint16Array(2 ** SLOT_BITS);
  private readonly candidates: (Candidate | undefined)[] = [undefined];

  constructor(words: readonly string[]) {
    for (const text of words) {
      const word = new Uint8Array(Buffer.from(text)).map((byte) => byte | FOLD);
      if (word.length < 5) throw new Error(`"${text}" is too short to search for`);
      for (const offset of word.length < 7 ? [-1, 0, 1, 2] : [0, 1, 2, 3]) this.add(word, offset);
    }
  }

  private add(word: Uint8Array, offset: number): void {
    const bytes = Uint8Array.from([0, 1, 2, 3], (index) => word[offset + index] ?? 0);
    const group = new Int32Array(bytes.buffer);
    // Where the group overhangs the word, that byte may be anything.
    const open = bytes.indexOf(0);
    for (let byte = FOLD; byte < (open < 0 ? FOLD + 1 : 256); byte = (byte + 1) | FOLD) {
      if (open >= 0) bytes[open] = byte;
      const slot = slotOf(group[0] as number);
      const next = this.candidates[this.slots[slot] as number];
      this.slots[slot] = this.candidates.push({ word, offset, next }) - 1;
    }
  }

  /** Where a word starts between `from` and `to`, or -1. `text` must begin on a multiple of four, with room after `to`. */
  find(text: Buffer, from: number, to: number): number {
    const groups = new Int32Array(text.buffer, text.byteOffset, (to + 3) >> 2);
    const { slots, candidates } = this;
    for (
      let index = nextUsed(groups, from >> 2, slots);
      index < groups.length;
      index = nextUsed(groups, index + 1, slots)
    ) {
      for (let one = candidates[slots[slotOf(groups[index] as number)] as number]; one; one = one.next) {
        const start = index * 4 - one.offset;
        if (start >= from && start + one.word.length <= to && isAt(text, start, one.word)) return start;
      }
    }
    return -1;
  }
}
