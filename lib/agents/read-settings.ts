import { swallow } from '../base/debug.js';
import { readSmallText } from '../gate/read.js';

/** An agent's settings from several files, the weakest first. */
export class Layers {
  constructor(readonly tables: readonly unknown[]) {}

  /** A file that is missing or broken counts as empty: the advice is then that of the defaults. */
  static async read(...files: string[]): Promise<Layers> {
    const texts = files.map((file) => readSmallText(file));
    if (!texts.some(Boolean)) return new Layers(files.map(() => undefined));
    const { parseAnySettings } = await import('./parse-settings.js');
    return new Layers(
      await Promise.all(
        files.map((file, index) => (texts[index] ? parseAnySettings(file, texts[index]).catch(swallow) : undefined)),
      ),
    );
  }

  private all(key: readonly string[]): unknown[] {
    return this.tables
      .map((table) => key.reduce((value, part) => (value as Record<string, unknown> | undefined)?.[part], table))
      .filter((value) => value !== undefined);
  }

  get(...key: string[]): unknown {
    return this.all(key).at(-1);
  }

  /** The keys and values of that table in every layer. */
  entries(...key: string[]): [string, unknown][] {
    return this.all(key).flatMap((table) => (typeof table === 'object' ? Object.entries(table ?? {}) : []));
  }

  /** The strings of that list in every layer. */
  list(...key: string[]): string[] {
    return this.all(key)
      .flat()
      .filter((value) => typeof value === 'string');
  }
}
