import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { findRepository } from '../../build/git/repository.js';
import { readQueue } from '../../build/queue/read.js';
import { OPERATIONS } from '../../build/operations/index.js';
import { checkout } from '../world/paths.js';
import { World } from '../world/world.js';

const stored = `${checkout}/test/fixtures/format-1/queue`;
const ENTRIES = readdirSync(stored).map((name) => readFileSync(`${stored}/${name}`, 'utf8'));
const HOSTILE = [
  '--exec=x',
  'ext::sh',
  '../../x',
  'refs/heads/a b',
  'a\nb',
  '\0',
  '',
  'https://a:b@c.test/',
  '__proto__',
];

const pathsIn = (value) =>
  typeof value === 'object' && value
    ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((rest) => [key, ...rest])])
    : [];

const changedField = fc
  .tuple(fc.constantFrom(...ENTRIES), fc.nat(), fc.oneof(fc.jsonValue(), fc.constantFrom(...HOSTILE, undefined)))
  .map(([text, pick, value]) => {
    const entry = JSON.parse(text);
    const path = pathsIn(entry)[pick % pathsIn(entry).length];
    path.slice(0, -1).reduce((parent, key) => parent[key], entry)[path.at(-1)] = value;
    return [JSON.parse(text).id, JSON.stringify(entry)];
  });
const changedBytes = fc
  .tuple(fc.constantFrom(...ENTRIES), fc.nat(), fc.nat(20), fc.uint8Array({ maxLength: 8 }))
  .map(([text, at, cut, bytes]) => {
    const original = Buffer.from(text);
    const start = at % original.length;
    return [JSON.parse(text).id, Buffer.concat([original.subarray(0, start), bytes, original.subarray(start + cut)])];
  });
const insertedText = fc
  .tuple(fc.constantFrom(...ENTRIES), fc.nat(), fc.constantFrom(' ', '..', ':', '*', '\\n', '-', 'a:b@'))
  .map(([text, at, piece]) => [
    JSON.parse(text).id,
    text.slice(0, at % text.length) + piece + text.slice(at % text.length),
  ]);

test('whatever an entry holds, the reader reports it or gives only safe values', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  const repository = findRepository(world.repo);
  const seen = { accepted: 0, refused: 0 };
  const property = fc.asyncProperty(fc.oneof(changedField, changedBytes, insertedText), async ([id, content]) => {
    const file = world.write(`.git/rw/queue/${id}.json`, content);
    const { entries, problems } = await readQueue(repository, OPERATIONS);
    writeFileSync(file, '');
    const entry = entries.find((one) => one.file === file);
    assert.equal(
      problems.some((problem) => problem.file === file),
      !entry,
    );
    seen[entry ? 'accepted' : 'refused']++;
    if (!entry) return;
    assert.ok(entry.summary);
    if (entry.kind !== 'push') return;
    assert.doesNotMatch(entry.url, /^-|^\w+::|[\n\0]|\/\/[^/]*:[^/]*@/);
    for (const { destination, oid } of entry.updates)
      assert.match(`${destination} ${oid}`, /^refs\/(?!.*\.\.)[^ \n:*]+ ([0-9a-f]{40}|null)$/);
  });
  await fc.assert(property, { seed: 3, numRuns: 3000 });
  assert.ok(seen.accepted > 50 && seen.refused > 1000, JSON.stringify(seen));
});
