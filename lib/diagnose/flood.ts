const PER_SHAPE = 16;
const PER_WORD = 300;
/** Everything from a slash or a digit to the end of its word: the part of a line that differs from file to file. */
const PARTICULARS = /[/\d]\S*/g;

/** Reading a line with all the rules is slow, and a flood says nothing that its first lines did not. */
export class Flood {
  private readonly shapes = new Map<string, number>();
  private readonly words = new Map<string, number>();
  hasSkipped = false;

  /** Whether this trigger word has reached its limit of lines. */
  isSpent(word: string): boolean {
    const isSpent = (this.words.get(word.toLowerCase()) ?? 0) >= PER_WORD;
    this.hasSkipped ||= isSpent;
    return isSpent;
  }

  /** Counts the line, unless there have been enough like it. */
  admits(line: string, word: string): boolean {
    const shape = line.replace(PARTICULARS, '');
    const count = this.shapes.get(shape) ?? 0;
    this.hasSkipped ||= count >= PER_SHAPE;
    if (count >= PER_SHAPE) return false;
    // A copy, as a slice would keep its whole batch of text alive.
    this.shapes.set(Buffer.from(shape).toString(), count + 1);
    this.words.set(word.toLowerCase(), (this.words.get(word.toLowerCase()) ?? 0) + 1);
    return true;
  }
}
