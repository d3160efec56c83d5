import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from '@decimalturn/toml-patch';
import fc from 'fast-check';
import { parseSettings } from '../../../build/settings/parse.js';
import { changeSettings } from '../../../build/settings/change.js';

const CHANGES = [
  { key: ['box', 'on'], set: true },
  { key: ['box', 'roots'], add: '/ä "b"' },
];
const plain = (value) => JSON.parse(JSON.stringify(value));

// Each is [a file, what `box.roots` held].
const FILES = {
  'a.toml': [
    ['', []],
    ['# only a comment\n', []],
    ['# top\nmodel = "x" # why\n\n[other]\nkey = 1', []],
    [
      '# top\r\n[box] # here\r\non = false # was off\r\nroots = [\r\n  "/a", # first\r\n]\r\n[after]\r\nz = 1\r\n',
      ['/a'],
    ],
    ['box.roots = ["/a"] # dotted\n', ['/a']],
    ['\uFEFFbox = { on = true } # inline\n', []],
    [
      'big = 9007199254740993 # exact\nwhen = 2026-01-02\nratio = 1.0\n[[list]]\na = 1\n[projects."/x y"]\ntrust = "yes" # mine\n',
      [],
    ],
  ],
  'a.json': [
    ['', []],
    ['\uFEFF{\r\n\t// top\r\n\t"z": 1, /* why */\r\n\t"box": { "roots": ["/a"], },\r\n}', ['/a']],
    ['{\n  "z": 1 // last\n}\n', []],
  ],
};

for (const [name, cases] of Object.entries(FILES)) {
  test(`${name}: the change is made once, and every comment and other value stays in its order`, async () => {
    for (const [before, roots] of cases) {
      const after = await changeSettings(name, before, CHANGES);
      const data = name.endsWith('toml') ? parse(after.replace('\uFEFF', '')) : parseSettings(name, after);
      assert.deepEqual(plain(data.box), { on: true, roots: [...roots, '/ä "b"'] }, after);
      const words = (text) => text.match(/[\w.-]+|\uFEFF/g) ?? [];
      const kept = words(before).filter((word) => word !== 'false');
      assert.deepEqual(
        words(after).reduce((rest, word) => (word === rest[0] ? rest.slice(1) : rest), kept),
        [],
        after,
      );
      if (before.includes('\r\n')) assert.doesNotMatch(after, /[^\r]\n/);
      assert.equal(await changeSettings(name, after, CHANGES), after);
    }
  });
}

test('a file that is broken, or has another shape, is refused', async () => {
  for (const [name, text] of [
    ['a.toml', 'a = = 1'],
    ['a.toml', 'box = 1'],
    ['a.json', '{"a":'],
    ['a.json', '[]'],
    ['a.json', '{"box":{"roots":[]},\n"box":{}}'],
    ['a.json', '{"box":{"on":false,"on":false}}'],
    ['a.json', '{"box":{"roots":"/a"}}'],
  ]) {
    await assert.rejects(changeSettings(name, text, CHANGES), /It was not changed/, text);
  }
});

test('a comment stays with the entry that it is about', async () => {
  const list = (...lines) => ['{', '\t"box": {', '\t\t"roots": [', ...lines, '\t\t]', '\t}', '}'].join('\r\n');
  const add = (text) => changeSettings('a.json', text, [{ key: ['box', 'roots'], add: '/b' }]);
  assert.equal(await add(list('\t\t\t"/a" // mine')), list('\t\t\t"/a", // mine', '\t\t\t"/b"'));
  assert.equal(await add(list('\t\t\t"/a", /* mine */')), list('\t\t\t"/a", /* mine */', '\t\t\t"/b",'));
});

test('a JSON setting is added by insertion alone, wherever the lines break', async () => {
  const tokens = [
    '{',
    '"a"',
    ':',
    '[',
    '{',
    '}',
    ']',
    ',',
    '"box"',
    ':',
    '{',
    '"roots"',
    ':',
    '[',
    '"/a"',
    ']',
    '}',
    '}',
  ];
  const gaps = fc.array(fc.constantFrom('', ' ', '\n  ', ' // c\n', '/* c */'), { minLength: tokens.length });
  const changes = [...CHANGES, { key: ['new', 'list'], add: 'x' }];
  const wanted = { a: [{}], box: { roots: ['/a', '/ä "b"'], on: true }, new: { list: ['x'] } };
  const property = fc.asyncProperty(gaps, async (between) => {
    const before = tokens.map((token, index) => token + between[index]).join('');
    const after = await changeSettings('a.json', before, changes);
    assert.deepEqual(plain(parseSettings('a.json', after)), wanted);
    assert.equal(
      [...after].reduce((rest, letter) => (rest.startsWith(letter) ? rest.slice(1) : rest), before),
      '',
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
