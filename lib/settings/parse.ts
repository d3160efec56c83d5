import { parse, type ParseError } from 'jsonc-parser';
import { errorMessage, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';

export type Table = Record<string, unknown>;

export const BOM = /^\uFEFF/;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

export function refuse(file: string, why: string): UserError {
  return new UserError(`cannot use ${abbreviateHome(file)}: ${why}. It was not changed; mend it and run this again.`);
}

/** JSON, with the comments and trailing commas that editors allow. */
export function parseSettings(file: string, text: string): Table {
  const errors: ParseError[] = [];
  const data: unknown = parse(text.replace(BOM, ' '), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) throw refuse(file, `it is not valid JSON on line ${lineAt(text, error.offset)}`);
  if (!isTable(data)) throw refuse(file, 'it does not hold an object');
  return data;
}

export async function parseToml(file: string, text: string): Promise<Table> {
  const toml = await import('@decimalturn/toml-patch');
  try {
    return toml.parse(text.replace(BOM, '')) as Table;
  } catch (error) {
    throw refuse(
      file,
      `it is not valid TOML${/\(\d+, \d+\)/.exec(errorMessage(error))?.[0].replace(/\((\d+).*/, ' on line $1') ?? ''}`,
    );
  }
}

export async function parseAnySettings(file: string, text: string): Promise<Table> {
  if (file.endsWith('.toml')) return parseToml(file, text);
  return text.trim() === '' ? {} : parseSettings(file, text);
}
