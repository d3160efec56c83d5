import { errorMessage } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { findExposedLink } from '../gate/exposed.js';
import { stat } from '../gate/look.js';
import { MIB, readPlainFile } from '../gate/read.js';

interface Layer {
  file: string;
  table?: unknown;
  /** Why the file cannot be used. */
  fault?: string;
}

/** Texts that take the place of these files, to see what an edit would do. */
interface Drafts {
  unsaved?: ReadonlyMap<string, string>;
}

const parsed = new Map<string, { text: string; layer: Promise<Layer> }>();

/** The user's own settings are read again for each of their worktrees. */
function parseOnce(file: string, text: string): Promise<Layer> {
  const known = parsed.get(file);
  if (known?.text === text) return known.layer;
  const layer = import('./parse.js')
    .then(async ({ parseAnySettings }) => ({ file, table: await parseAnySettings(file, text) }))
    .catch((error: unknown) => ({ file, fault: errorMessage(error) }));
  parsed.set(file, { text, layer });
  return layer;
}

async function readLayer(file: string, { unsaved }: Drafts): Promise<Layer> {
  try {
    const link = stat(file)?.isFile() && findExposedLink(file);
    if (link)
      return {
        file,
        fault: `${abbreviateHome(link)} is a link, which a sandbox may have made. Replace it with a copy.`,
      };
    const text = unsaved?.get(file) ?? (stat(file)?.isFile() ? readPlainFile(file, MIB).toString() : '');
    return text ? await parseOnce(file, text) : { file };
  } catch (error) {
    return { file, fault: `cannot use ${abbreviateHome(file)}: ${errorMessage(error)}.` };
  }
}

const valueIn = ({ table }: Layer, key: readonly string[]): unknown =>
  key.reduce((value, part) => (value as Record<string, unknown> | undefined)?.[part], table);

/** An agent's settings from several files, the weakest first. */
export class Layers {
  constructor(private readonly layers: readonly Layer[]) {}

  /** A file that is missing counts as empty. So does one that cannot be used, and `fault` then says why. */
  static async read(drafts: Drafts, ...files: string[]): Promise<Layers> {
    return new Layers(await Promise.all(files.map((file) => readLayer(file, drafts))));
  }

  static of(...several: Layers[]): Layers {
    return new Layers(several.flatMap(({ layers }) => layers));
  }

  get fault(): string | undefined {
    return this.layers.find(({ fault }) => fault)?.fault;
  }

  all(...key: string[]): unknown[] {
    return this.layers.map((layer) => valueIn(layer, key)).filter((value) => value !== undefined);
  }

  get(...key: string[]): unknown {
    return this.all(...key).at(-1);
  }

  /** The strongest file that sets this key, and the key, as a person would look for them. */
  placeOf(...key: string[]): string {
    const file = this.layers.findLast((layer) => valueIn(layer, key) !== undefined)?.file ?? '';
    return `${key.join('.')} in ${abbreviateHome(file)}`;
  }

  /** The keys and values of that table in every layer. */
  entries(...key: string[]): [string, unknown][] {
    return this.all(...key).flatMap((table) => (typeof table === 'object' ? Object.entries(table ?? {}) : []));
  }

  /** The full name of the first key in that table, of any layer, that is not among `known`. */
  unknownKey(table: readonly string[], known: readonly string[]): string | undefined {
    const [name] = this.entries(...table).find(([key]) => !known.includes(key)) ?? [];
    return name === undefined ? undefined : [...table, name].join('.');
  }

  /** The strings of that list in every layer. */
  list(...key: string[]): string[] {
    return this.all(...key)
      .flat()
      .filter((value) => typeof value === 'string');
  }
}
