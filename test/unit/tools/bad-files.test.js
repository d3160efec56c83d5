import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, symlinkSync, truncateSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { at, machine } from './machine.js';

const MIRRORS = { NPM_CONFIG_REGISTRY: at('npm'), UV_DEFAULT_INDEX: at('uv'), GOPROXY: at('go') };
const leftOut = ({ notes }) => notes.flatMap((note) => /^(.* left out: .*) Mend it/.exec(note)?.[1] ?? []);

for (const [file, format, beside] of [
  ['package-lock.json', 'JSON', 'package.json'],
  ['pnpm-lock.yaml', 'YAML', 'package.json'],
  ['yarn.lock', 'Yarn syntax', 'package.json'],
  ['bun.lock', 'JSON', 'package.json'],
  ['uv.lock', 'TOML', 'pyproject.toml'],
  ['Cargo.lock', 'TOML', 'Cargo.toml'],
]) {
  test(`${file}, broken or too large, gets one line, and the rest is proposed`, async (t) => {
    const { survey, write, path } = machine(
      t,
      { [beside]: beside.endsWith('json') ? '{}' : '', 'go.mod': '', [file]: '{ "secret": [ =\n' },
      MIRRORS,
    );
    const broken = await survey();
    assert.deepEqual(leftOut(broken), [`${file} was left out: it is not valid ${format}.`]);
    assert.ok(broken.hosts.includes('go <$GOPROXY'));
    assert.ok(broken.needs.some(({ tool, capability }) => tool !== 'go' && capability === 'write'));
    write(file, '');
    truncateSync(path(file), 65 * 2 ** 20);
    const large = await survey();
    assert.deepEqual(leftOut(large), [`${file} was left out: it is larger than the limit of 64 MiB.`]);
    assert.deepEqual(large.needs, broken.needs);
  });
}

test('a link or a FIFO is not read', async (t) => {
  const { survey, path } = machine(t, { 'package.json': {}, '~/private': `registry=${at('private')}` });
  symlinkSync(path('~/private'), path('.npmrc'));
  execFileSync('/usr/bin/mkfifo', [path('package-lock.json')]);
  const result = await survey();
  assert.deepEqual(result.hosts, []);
  assert.deepEqual(
    leftOut(result),
    ['.npmrc', 'package-lock.json'].map((file) => `${file} was left out: it is not a plain file.`),
  );
});

test("a variable is not filled in for a project's file, and a pattern is no host", async (t) => {
  const files = {
    'package.json': { dependencies: { a: 'https://*.example.test/a' } },
    '.npmrc': 'registry=https://${TOKEN}.example.test/',
  };
  const { hosts, notes } = await machine(t, files, { TOKEN: 'secret' }).survey();
  assert.deepEqual(hosts, []);
  assert.deepEqual(notes, [
    ".npmrc takes npm's registry from ${TOKEN}, which rw does not fill in. That host is proposed after a denial.",
  ]);
});

test('of very many hosts, twenty are proposed', async (t) => {
  const packages = Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [n, { resolved: at(`h${n}`) }]));
  const { hosts, notes } = await machine(
    t,
    { 'package.json': {}, 'package-lock.json': { packages } },
    MIRRORS,
  ).survey();
  assert.equal(hosts.length, 21);
  assert.match(notes.join('\n'), /other 1980 start in package-lock\.json/);
});

test("nothing of the project's is run, though it is on the PATH", async (t) => {
  const { survey, write, path } = machine(t, {
    'package.json': { packageManager: 'yarn@4.0.0' },
    '.yarnrc.yml': 'yarnPath: bin/yarn',
    'a/package.json': {},
    'a/package-lock.json': {},
    ...Object.fromEntries(['requirements.txt', 'go.mod', 'Cargo.toml', 'build.gradle'].map((name) => [name, ''])),
  });
  for (const name of ['npm', 'pnpm', 'yarn', 'python3', 'uv', 'go', 'cargo', 'rustup', 'gradle', '../gradlew'])
    write(`bin/${name}`, `#!/bin/sh\n: >"${path('~/ran')}"\n`, 0o755);
  process.env.PATH = `${path('bin')}:bin:${process.env.PATH}`;
  const { notes } = await survey();
  assert.ok(!existsSync(path('~/ran')));
  assert.deepEqual(
    notes.map((note) => /no (\w+) outside the project/.exec(note)[1]),
    ['Yarn', 'npm', 'pip', 'go', 'cargo'],
  );
});

test('data of any shape gives only hosts, and never an error', async (t) => {
  const { survey, write } = machine(t, {}, MIRRORS);
  const key = fc.constantFrom(
    'packages',
    'dependencies',
    'resolved',
    'resolution',
    'tarball',
    'packageManager',
    'constructor',
    'length',
  );
  const values = [
    fc.string(),
    fc.webUrl(),
    fc.string().map((text) => `https://${text}`),
    fc.constant(null),
    fc.integer(),
  ];
  const property = fc.asyncProperty(fc.anything({ key, values, maxDepth: 4 }), async (data) => {
    for (const file of ['package.json', 'package-lock.json', 'pnpm-lock.yaml', 'bun.lock'])
      write(file, JSON.stringify(data));
    for (const { capability, resource } of (await survey()).needs)
      if (capability === 'network') assert.match(resource, /^[a-z0-9_.-]+$/);
  });
  await fc.assert(property, { seed: 21, numRuns: 60 });
});

test('a file in UTF-16 is named as that', async (t) => {
  const { survey } = machine(t, { 'requirements.txt': Buffer.from(`\uFEFF-i ${at('own')}`, 'utf16le') });
  assert.deepEqual(leftOut(await survey()), ['requirements.txt was left out: it is not UTF-8 text.']);
});

test('a tool that rw does not read is named once', async (t) => {
  const { notes } = await machine(t, {
    'pyproject.toml': '[tool.poetry]',
    'a/poetry.lock': '',
    'b/pom.xml': '',
  }).survey();
  assert.deepEqual(
    notes.map((note) => /^rw does not read (\w+)/.exec(note)[1]),
    ['Poetry', 'Maven'],
  );
});

test('a dependency over ssh is named as that', async (t) => {
  const { needs } = await machine(t, {
    'package.json': { dependencies: { a: 'git@forge.example.test:a.git' } },
  }).survey();
  assert.equal(needs[0].why, 'packages for npm, by git over ssh');
});
