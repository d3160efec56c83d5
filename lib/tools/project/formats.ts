// Each parser is loaded at its first use, as a project has few of these formats.

export interface Format {
  name: string;
  parse(text: string): unknown;
}

export const JSON_FORMAT: Format = { name: 'JSON', parse: (text): unknown => JSON.parse(text) };

/** For scripts, and for files that are only lines. */
export const TEXT: Format = { name: 'text', parse: (text) => text };

export const JSONC: Format = {
  name: 'JSON',
  async parse(text) {
    const errors: import('jsonc-parser').ParseError[] = [];
    const data: unknown = (await import('jsonc-parser')).parse(text, errors, { allowTrailingComma: true });
    if (errors.length > 0) throw new SyntaxError();
    return data;
  },
};

/** Gives the last document: pnpm may put one about itself ahead of the project's. */
export const YAML: Format = { name: 'YAML', parse: async (text) => (await import('js-yaml')).loadAll(text).at(-1) };

export const TOML: Format = {
  name: 'TOML',
  parse: async (text) => (await import('smol-toml')).parse(text, { integersAsBigInt: 'asNeeded' }),
};

export const INI: Format = { name: 'INI', parse: async (text) => (await import('ini')).parse(text) };

export const PROPERTIES: Format = {
  name: 'Java properties',
  parse: async (text) => (await import('dot-properties')).parse(text),
};

/** Of Yarn 1's lockfile, and of its .yarnrc. */
export const YARN_1: Format = {
  name: 'Yarn syntax',
  // That library's exports can be found only by a static import.
  parse: async (text) => (await import('./yarn-syntax.js')).parseYarnSyntax(text),
};
