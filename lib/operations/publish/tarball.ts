import { attempt, UserError } from '../../base/errors.js';
import type { Json } from '../../tools/npm/query.js';

/** Keys that say where and how a package appears, and those that only pnpm and yarn read. Any other could redirect npm. */
const HARMLESS =
  /^(access|tag|registry|@[^:]+:registry|provenance|directory|linkDirectory|executableFiles|main|module|browser|types|typings|typesVersions|exports|imports|bin|type)$/;

/** The tarball's package.json, read with the library that npm reads it with. */
export async function readTarballManifest(file: string): Promise<Json> {
  const { list } = await import('tar');
  const texts: Buffer[][] = [];
  await list({
    file,
    onReadEntry(entry) {
      const below = entry.path
        .toLowerCase()
        .split(/[/\\]/)
        .slice(1)
        .filter((part) => part && part !== '.');
      if (below.join('/') !== 'package.json') return;
      const chunks: Buffer[] = [];
      texts.push(chunks);
      if (entry.size < 2 ** 22) entry.on('data', (chunk: Buffer) => chunks.push(chunk));
    },
  });
  const manifest =
    texts.length === 1 ? attempt(() => JSON.parse(Buffer.concat(texts.flat()).toString()) as Json | null) : undefined;
  if (!manifest) throw new UserError('the tarball does not hold exactly one readable package.json');
  const unsafe = Object.keys(manifest.publishConfig ?? {}).find((key) => !HARMLESS.test(key));
  if (unsafe)
    throw new UserError(`its publishConfig sets "${unsafe}", which rw does not hand to npm outside a sandbox`);
  return manifest;
}
