import assert from 'node:assert/strict';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { test } from 'node:test';
import { create } from 'tar';
import { scanTarball } from '../../../../build/operations/publish/replay/contents.js';
import { madeUpToken } from '../../../world/secrets.js';

test('a secret, a key file and a file too large to read are held, and listed first', async (t) => {
  const cwd = fs.mkdtempSync(`${tmpdir()}/rw-`);
  t.after(() => fs.rmSync(cwd, { recursive: true }));
  const files = { 'a.js': '', 'b.js': `'${madeUpToken()}'`, '.env': '', big: Buffer.alloc(10 * 2 ** 20 + 1) };
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(`${cwd}/${name}`, content);
  await create({ cwd, file: `${cwd}/a.tar`, prefix: 'package' }, Object.keys(files));
  const { paths, holds } = await scanTarball(`${cwd}/a.tar`);
  assert.deepEqual(paths, ['b.js', '.env', 'big', 'a.js']);
  assert.deepEqual(
    holds.map(({ code }) => code),
    ['packed-secret', 'packed-secret', 'large-file'],
  );
});
