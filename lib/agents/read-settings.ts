import { swallow } from '../base/debug.js';
import { readSmallText } from '../gate/read.js';

const parsed = new Map<string, { text: string; table: Promise<unknown> }>();

/** The user's own settings are read again for each of their worktrees. */
function parseOnce(file: string, text: string): Promise<unknown> {
  const known = parsed.get(file);
  if (known?.text === text) return known.table;
  const table = import('./parse-settings.js')
    .then(({ parseAnySettings }) => parseAnySettings(file, text))
    .catch(swallow);
  parsed.set(file, { text, table });
  return table;
}

/** An agent's settings from several files, the weakest first. */
export class Layers {
  constructor(readonly tables: readonly unknown[]) {}

  /** A file that is missing or broken counts as empty: the advice is then that of the defaults. */
  static async read(...files: string[]): Promise<Layers> {
    const tables = files.map((file) => {
      const text = readSmallText(file);
      return text ? parseOnce(file, text) : undefined;
    });
    return new Layers(await Promise.all(tables));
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

  /** The full name of the first key in that table, of any layer, that is not among `known`. */
  unknownKey(table: readonly string[], known: readonly string[]): string | undefined {
    const [name] = this.entries(...table).find(([key]) => !known.includes(key)) ?? [];
    return name === undefined ? undefined : [...table, name].join('.');
  }

  /** The strings of that list in every layer. */
  list(...key: string[]): string[] {
    return this.all(key)
      .flat()
      .filter((value) => typeof value === 'string');
  }
}
