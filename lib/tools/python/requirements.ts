import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { MIB } from '../../gate/read.js';
import { TEXT } from '../project/formats.js';
import { sayingAlso, type ToolSetting } from '../project/settings.js';
import type { Survey } from '../project/survey.js';

export interface RequirementsFile {
  indexes: ToolSetting[];
  /** Further indexes, and packages that are given by their URL. */
  others: ToolSetting[];
}

export const isRequirementsFile = (path: string): boolean =>
  /(^|\/)(requirements\/[^/]+|[^/]*requirements[^/]*)\.(txt|in)$/i.test(path) && !/\.egg-info\//.test(path);

/** The URL in `name @ URL`, or in a line that is only one. */
export const urlInRequirement = (line: string): string =>
  line.split(/[\s=]|@(?=[a-z+]+:\/\/)/).find((word) => word.includes('://')) ?? '';

const INCLUDES_LIMIT = 100;

const OPTIONS = {
  'index-url': { type: 'string', short: 'i' },
  requirement: { type: 'string', short: 'r' },
  constraint: { type: 'string', short: 'c' },
  'find-links': { type: 'string', short: 'f' },
  editable: { type: 'string', short: 'e' },
  'extra-index-url': { type: 'string' },
} as const;

/** A line that starts with a dash has options of pip's command line. */
function optionsIn(line: string): { name: string; value: string }[] {
  const args = line.split(/\s+/, 100).map((word) => word.replace(/["']/g, ''));
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  return tokens.flatMap((token) =>
    token.kind === 'option' && token.value ? { name: token.name, value: token.value } : [],
  );
}

/** Follows the files that these include, as far as they lie in the project. */
export async function readRequirements(survey: Survey, paths: readonly string[]): Promise<RequirementsFile> {
  const found: RequirementsFile = { indexes: [], others: [] };
  const toRead = new Set(paths);
  for (const path of toRead) {
    const file = await survey.read(path, TEXT, 16 * MIB);
    const text = typeof file.data === 'string' ? file.data : '';
    for (const raw of text.replace(/\\\r?\n/g, '').split('\n')) {
      const line = raw.replace(/(^|\s)#[^]*/, '').trim();
      for (const { name, value } of line.startsWith('-')
        ? optionsIn(line)
        : [{ name: '', value: urlInRequirement(line) }]) {
        const included = join(dirname(path), value);
        if (name === 'index-url') found.indexes.push(sayingAlso(file, value));
        else if (value.includes('://') || name === 'extra-index-url') found.others.push(sayingAlso(file, value));
        else if (/^(requirement|constraint)$/.test(name) && !included.startsWith('..') && toRead.size < INCLUDES_LIMIT)
          toRead.add(included);
      }
    }
  }
  return found;
}
