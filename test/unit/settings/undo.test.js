import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseAnySettings } from '../../../build/settings/parse.js';
import { changeSettings } from '../../../build/settings/change.js';
import { diffLines } from '../../../build/settings/diff.js';
import { noteChanges, originalOf, seal, takeOut } from '../../../build/settings/undo.js';

const TOKEN = 'ghp_s3cret';

const FILES = {
  'a.toml': [
    '',
    `# about the mode\nmode = "old" # why\n# after\ntoken = "${TOKEN}"`,
    `\uFEFFmode = 'old'\r\n\r\n[box] # here\r\non = false # was off\r\nroots = [\r\n  "/mine", # first\r\n]\r\n`,
    `box = { token = "${TOKEN}", roots = ["/mine"] } # ${TOKEN}\n`,
  ],
  'a.json': [
    '',
    `{"env":{"TOKEN":"${TOKEN}"},"mode":"old","box":{"roots":["/mine"]}}`,
    `\uFEFF{\r\n\t// top\r\n\t"token": "${TOKEN}", /* why */\r\n\t"box": { "on": false, "roots": ["/mine"], },\r\n}`,
    `{\n  "z": 1 // ${TOKEN}\n}\n`,
  ],
};

const SHARED = [
  { key: ['mode'], set: undefined },
  { key: ['profile', 'extends'], set: 'base' },
];
const ITEMS = {
  a: [{ key: ['box', 'roots'], add: '/a' }, { key: ['box', 'on'], set: true }],
  b: [{ key: ['box', 'roots'], add: '/b ä' }, { key: ['box', 'on'], set: true }],
  c: [{ key: ['profile', 'paths', '~/c.d'], set: 'write' }],
}; // prettier-ignore

const dataOf = async (path, text) => JSON.parse(JSON.stringify(await parseAnySettings(path, text)));

async function grant(path, { text, record }, id) {
  const changes = [
    ...SHARED.map((one) => ({ ...one, owners: [] })),
    ...ITEMS[id].map((one) => ({ ...one, owners: [`r ${id}`] })),
  ];
  const start = record ?? { path, edits: [], made: [] };
  const original = record ? await originalOf(record, text) : text;
  const after = await changeSettings(path, text, changes);
  const noted = await noteChanges(start, text, changes);
  const sealed = seal(noted, after, original);
  return { text: after, record: JSON.parse(JSON.stringify(sealed)) };
}

const order = fc.shuffledSubarray(Object.keys(ITEMS), { minLength: 3 });
const check = (path, property) =>
  fc.assert(fc.asyncProperty(fc.constantFrom(...FILES[path]), order, order, property), { seed: 1, numRuns: 20 });

for (const path of Object.keys(FILES)) {
  test(`${path}: items come out in any order, the last leaves the first bytes, and no token is stored`, () =>
    check(path, async (before, granting, undoing) => {
      let state = { text: before };
      for (const id of granting) state = await grant(path, state, id);
      for (const [index, id] of undoing.entries()) {
        assert.ok(!JSON.stringify(state.record).includes('s3cret'));
        state = await takeOut(state.record, state.text, (owner) => owner === `r ${id}`);
        const { box, profile } = await dataOf(path, state.text);
        const left = undoing.slice(index + 1);
        assert.equal(box?.roots?.includes('/a') ?? false, left.includes('a'));
        assert.equal(box?.on ?? false, left.includes('a') || left.includes('b'));
        assert.equal(profile?.paths?.['~/c.d'] === 'write', left.includes('c'));
      }
      assert.deepEqual(state, { text: before });
    }));

  test(`${path}: what the user edits in between stays, comments too`, () =>
    check(path, async (before, granting, undoing) => {
      const edit = async (text) => {
        const edited = await changeSettings(path, text, [{ key: ['box', 'roots'], add: '/later' }]);
        const eol = text.includes('\r') ? '\r\n' : '\n';
        return `${edited}${eol}${path.endsWith('toml') ? '#' : '//'} a later note${eol}`;
      };
      let state = { text: before };
      for (const id of granting) state = await grant(path, state, id);
      state.text = await edit(state.text);
      for (const id of undoing) state = await takeOut(state.record, state.text, (owner) => owner === `r ${id}`);
      const wanted = await edit(before);
      assert.deepEqual(await dataOf(path, state.text), await dataOf(path, wanted));
      for (const comment of wanted.match(/(#|\/\/|\/\*) \w+/g)) assert.ok(state.text.includes(comment), state.text);
    }));

  test(`${path}: the diff has the change, and no other word of a line that it shares`, async () => {
    for (const before of FILES[path]) {
      const changes = [...SHARED, ...ITEMS.a];
      const shown = diffLines(before, await changeSettings(path, before, changes), changes).join('\n');
      assert.match(shown, /^\+.*"\/a"/m);
      assert.doesNotMatch(shown, /s3cret/);
    }
  });
}

test('a profile that the user has added to stays, without what was granted in it', async () => {
  const { text, record } = await grant('a.toml', { text: 'mode = "old"\n' }, 'c');
  const undone = await takeOut(record, `${text}"~/mine" = "write"\n`, () => true);
  assert.deepEqual(await dataOf('a.toml', undone.text), { profile: { extends: 'base', paths: { '~/mine': 'write' } } });
});
