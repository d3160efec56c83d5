// npm packs files that git has never seen, and a publish cannot be taken back. So a tarball is scanned as a push is.

import { unique } from '../../../base/lists.js';
import type { Hold } from '../../../reasons/holds.js';
import { isKeyFile } from '../../push/content/paths.js';
import { BYTES_LIMIT, FILE_LIMIT } from '../../push/content/scan.js';
import { findSecrets } from '../../push/content/secrets.js';

export interface PackedFiles {
  /** Those that a hold is about come first. */
  paths: string[];
  holds: Hold[];
}

export async function scanTarball(file: string): Promise<PackedFiles> {
  const { list } = await import('tar');
  const files: { path: string; size: number; chunks: Buffer[] }[] = [];
  let total = 0;
  await list({
    file,
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      files.push({ path: entry.path.replace(/^[^/]*\//, ''), size: entry.size, chunks });
      if (entry.size > FILE_LIMIT) return;
      total += entry.size;
      if (total <= BYTES_LIMIT) entry.on('data', (chunk: Buffer) => chunks.push(chunk));
    },
  });
  const holds: (Hold & { path: string })[] = [];
  for (const { path, size, chunks } of files) {
    const [secret] = await findSecrets(Buffer.concat(chunks).toString('latin1'), path);
    if (secret || isKeyFile(path)) holds.push({ code: 'packed-secret', path, kind: secret?.kind });
    else if (size > FILE_LIMIT) holds.push({ code: 'large-file', path, limit: FILE_LIMIT });
  }
  return {
    paths: unique([...holds, ...files].map(({ path }) => path)),
    holds: total > BYTES_LIMIT ? [...holds, { code: 'large-push', limit: BYTES_LIMIT, of: 'bytes' }] : holds,
  };
}
