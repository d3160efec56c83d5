import { swallow } from '../../../base/debug.js';
import type { Downloader } from '../../download.js';
import { JSON_FORMAT, type Format } from '../../project/formats.js';
import { dependenciesOf, lockfileOf } from './lockfiles.js';

async function namesIn(tool: string, read: (file: string) => Promise<string>): Promise<Set<string>> {
  const { files, format, packages } = lockfileOf(tool);
  const parse = (file: string, { parse: parseText }: Format): Promise<unknown> =>
    read(file).then(parseText).catch(swallow);
  const locks = await Promise.all(files.map((file) => parse(file, format)));
  const direct = dependenciesOf(await parse('package.json', JSON_FORMAT)).map(([key]) => key);
  return new Set([...direct, ...locks.flatMap(packages).map(({ name }) => name)]);
}

export const npmDownloader: Downloader = {
  lend: async (...given) => (await import('./lend.js')).lend(...given),
  request: async (...given) => (await import('./request.js')).request(...given),
  restrict: async (...given) => (await import('./registries.js')).restrict(...given),
  fetch: async (...given) => (await import('./fetch.js')).fetch(...given),
  namesIn,
};
