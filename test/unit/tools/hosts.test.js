import assert from 'node:assert/strict';
import { test } from 'node:test';
import { at, machine } from './machine.js';

const NPMRC = {
  '~/.npmrc': `registry=${at('mirror')}\n@team:registry=${at('team')}\n@other:registry=${at('other')}\n`,
};
const MIRROR = 'mirror <~/.npmrc';
const CARGO_MIRROR = `[source.crates-io]\nreplace-with = "a"\n[source.a]\nreplace-with = "b"\n[source.b]\nregistry = "sparse+${at('mirror')}"\n`;

/** The files, the variables, and the hosts that must come of them. */
const CASES = {
  "npm: a lockfile, a git dependency, and only those of the user's scopes that the project uses": [
    {
      ...NPMRC,
      'package.json': { dependencies: { a: 'git+ssh://git@forge.example.test:me/a.git', b: 'file:../b', c: '^1' } },
      'package-lock.json': {
        packages: {
          'node_modules/c': { resolved: at('mirror', 'c.tgz') },
          'node_modules/c/node_modules/@team/d': { resolved: 'https://me:secret@FILES.example.test:8443/d.tgz' },
          'node_modules/e': { resolved: 'packages/e', link: true },
        },
      },
    },
    {},
    [MIRROR, 'team <~/.npmrc', 'files? <package-lock.json', 'forge? <package.json'],
  ],
  "npm: the project's registry takes the place of the user's, though git ignores the file": [
    { ...NPMRC, 'a/package.json': {}, '.gitignore': '.npmrc', 'a/.npmrc': `registry = "${at('own')}"` },
    {},
    ['own? <a/.npmrc'],
  ],
  'npm: a variable beats both': [
    { ...NPMRC, 'package.json': {}, '.npmrc': `registry=${at('own')}` },
    { NPM_CONFIG_REGISTRY: at('set') },
    ['set <$NPM_CONFIG_REGISTRY'],
  ],
  "npm: under npx, the variables that it hands on are not the user's": [
    { ...NPMRC, 'package.json': {}, '.npmrc': `registry=${at('own')}` },
    { npm_config_registry: at('own'), npm_execpath: '/npm' },
    ['own? <.npmrc'],
  ],
  "npm: a variable is filled in for the user's file": [
    { '~/.npmrc': 'registry=https://${NAME}.example.test/', 'package.json': {} },
    { NAME: 'mirror' },
    [MIRROR],
  ],
  "a monorepo's packages, but not what is ignored, installed or a test's sample": [
    {
      ...NPMRC,
      '.gitignore': 'tmp',
      'package.json': {},
      'packages/a/package.json': { devDependencies: { '@team/a': '1' } },
      'docs/package.json': {},
      'docs/yarn.lock': `a@1:\n  version "1"\n  resolved "${at('docs', 'a.tgz#1')}"\n`,
      ...Object.fromEntries(
        ['tmp', 'node_modules/a', 'test/fixtures/a'].map((folder) => [
          `${folder}/package.json`,
          { dependencies: { a: at('no') } },
        ]),
      ),
    },
    {},
    [MIRROR, 'team <~/.npmrc', 'docs? <docs/yarn.lock'],
  ],
  pnpm: [
    {
      ...NPMRC,
      'package.json': {},
      'pnpm-workspace.yaml': `registries:\n  '@own': ${at('own')}\n`,
      'pnpm-lock.yaml': `---\npackages: {}\n---\npackages:\n  '@own/a@1':\n    resolution: {tarball: ${at('files', 'a.tgz')}}\n  b@1:\n    resolution: {repo: 'git@forge.example.test:b.git'}\n`,
    },
    {},
    [MIRROR, 'own? <pnpm-workspace.yaml', 'files? <pnpm-lock.yaml', 'forge? <pnpm-lock.yaml'],
  ],
  'Yarn 2 and later': [
    {
      '~/.yarnrc.yml': `npmRegistryServer: ${at('mirror')}\n`,
      'package.json': {},
      '.yarnrc.yml': `npmScopes:\n  own:\n    npmRegistryServer: ${at('own')}\n`,
      'yarn.lock': `__metadata:\n  version: 8\n"@own/a@npm:1":\n  resolution: "@own/a@npm:1::__archiveUrl=${encodeURIComponent(at('files', 'a.tgz'))}"\nb:\n  resolution: "b@${at('forge', 'b.git#commit=1')}"\n`,
    },
    {},
    ['mirror <~/.yarnrc.yml', 'own? <.yarnrc.yml', 'files? <yarn.lock', 'forge? <yarn.lock'],
  ],
  Bun: [
    {
      'package.json': {},
      'bunfig.toml': `[install]\nregistry = { url = "${at('own')}" }\n[install.scopes]\nteam = "${at('team')}"\n`,
      'bun.lock': `{ "packages": { "@team/a": ["@team/a@1", "${at('files', 'a.tgz')}", {}], }, }`,
    },
    {},
    ['own? <bunfig.toml', 'team? <bunfig.toml', 'files? <bun.lock'],
  ],
  'pip: options, included files, URLs, comments and a value on several lines': [
    {
      '~/pip.conf': `[global]\nindex_url: ${at('mirror')}\nextra-index-url =\n    ${at('one')}\n    ${at('two')}\n`,
      'requirements.txt': `# -i ${at('no')}\n-rdeps/more.pip\na @ ${at('files', 'a.whl')} \\\n  --hash=sha256:1\nb==1 # ${at('no')}\n-r ../outside.txt\n`,
      'deps/more.pip': `--find-links=${at('links')}\n-e git+${at('forge', 'c.git@v1#egg=c')}\n-r ../requirements.txt\n`,
      '~/outside.txt': `-i ${at('no')}`,
    },
    { PIP_CONFIG_FILE: '~/pip.conf' },
    [
      'mirror <~/pip.conf',
      'one <~/pip.conf',
      'two <~/pip.conf',
      'files? <requirements.txt',
      'links? <deps/more.pip',
      'forge? <deps/more.pip',
    ],
  ],
  uv: [
    {
      'pyproject.toml': `[project]\ndependencies = ["a @ git+${at('forge', 'a.git')}"]\n[[tool.uv.index]]\nurl = "${at('own')}"\n`,
      'uv.lock': `[[package]]\nwheels = [{ url = "${at('files', 'a.whl')}", size = 1 }]\n`,
      'packages/b/pyproject.toml': `[tool.uv.sources]\nc = { url = "${at('direct', 'c.whl')}" }\n`,
    },
    { UV_DEFAULT_INDEX: `mine=${at('mirror', 'simple')}` },
    [
      'mirror <$UV_DEFAULT_INDEX',
      'own? <pyproject.toml',
      'files? <uv.lock',
      'forge? <pyproject.toml',
      'direct? <packages/b/pyproject.toml',
    ],
  ],
  'go: proxies, the checksum database, and private modules alone directly': [
    {
      'a/go.mod':
        'module own.example.test/app\nrequire (\n\tpublic.example.test/a v1.0.0\n\tcorp.example.test/b/c v1.0.0 // indirect\n)\nretract v1.0.0\n',
    },
    {
      GOPROXY: `${at('one')}|two.example.test,direct`,
      GOSUMDB: `name+key ${at('sums')}`,
      GOPRIVATE: 'corp.example.test,own.example.test',
    },
    ['one <$GOPROXY', 'two <$GOPROXY', 'sums <$GOSUMDB', 'corp <a/go.mod'],
  ],
  'cargo: a chain of mirrors, the host of its crates, a registry by name and a repository': [
    {
      '~/.cargo/config.toml': `${CARGO_MIRROR}[registries.unused]\nindex = "sparse+${at('no')}"\n`,
      '~/.cargo/registry/index/mirror.example.test-1f/config.json': { dl: at('files', '{crate}') },
      '.cargo/config.toml': `[registries.own]\nindex = "sparse+${at('own')}"\n`,
      'a/Cargo.toml': `[target.'cfg(unix)'.dependencies]\na = { version = "1", registry = "own" }\n`,
      'a/Cargo.lock': `[[package]]\nsource = "registry+${at('no')}"\n[[package]]\nsource = "git+${at('forge', 'b#1')}"\n`,
    },
    {},
    [
      'forge? <a/Cargo.lock',
      'mirror <~/.cargo/config.toml',
      'files <~/.cargo/registry/index/mirror.example.test-1f/config.json',
      'own? <.cargo/config.toml',
    ],
  ],
  'cargo: vendored crates need no host': [
    {
      'Cargo.toml': '',
      '.cargo/config.toml': '[source.crates-io]\nreplace-with = "v"\n[source.v]\ndirectory = "vendor"\n',
    },
    {},
    [],
  ],
  'Gradle: repositories and the wrapper, but no comment, home page or place to publish': [
    {
      '~/.gradle/init.d/mirror.gradle': `allprojects { repositories { maven { url '${at('mirror')}' } } }`,
      '~/.gradle/gradle.properties': `teamUrl=${at('team')}`,
      'a/build.gradle.kts': `val home = "${at('no')}"\nrepositories {\n  // maven("${at('no')}")\n  maven { url = uri("${at('own')}") }\n  maven { url = uri(property("teamUrl")) }\n}\npublishing { repositories { maven("${at('no')}") } }\n`,
      'gradle/wrapper/gradle-wrapper.properties': 'distributionUrl=https\\://dist.example.test/gradle.zip\n',
    },
    {},
    [
      'mirror <~/.gradle/init.d/mirror.gradle',
      'own? <a/build.gradle.kts',
      'team <~/.gradle/gradle.properties',
      'dist? <gradle/wrapper/gradle-wrapper.properties',
    ],
  ],
  "Playwright: a mirror in the project's .npmrc": [
    {
      ...NPMRC,
      'package.json': { devDependencies: { '@playwright/test': '1' } },
      '.npmrc': `playwright_download_host=${at('browsers')}`,
    },
    {},
    [MIRROR, 'browsers? <.npmrc'],
  ],
};

const asWindowsSavesIt = (content) =>
  `\uFEFF${typeof content === 'string' ? content : JSON.stringify(content, null, 2)}\n\n`.replaceAll('\n', '\r\n');

for (const [name, [files, variables, expected]] of Object.entries(CASES)) {
  test(name, async (t) => {
    const { survey, write } = machine(t, files, variables);
    const clean = await survey();
    assert.deepEqual(clean.hosts, expected);
    assert.doesNotMatch(JSON.stringify(clean), /secret|left out/);
    for (const [path, content] of Object.entries(files)) write(path, asWindowsSavesIt(content));
    assert.deepEqual(await survey(), clean);
  });
}

test('a local port is for Gradle, and for Playwright where it starts a server', async (t) => {
  const { survey, write } = machine(t, { 'playwright.config.ts': 'export default {\n  // webServer: {},\n};' });
  assert.deepEqual((await survey()).ports, []);
  write('playwright.config.ts', 'export default {\n  webServer: {},\n};');
  assert.deepEqual((await survey()).ports, ["Playwright's web server"]);
  write('playwright.config.ts', '');
  write('settings.gradle', '');
  assert.deepEqual((await survey()).ports, ["Gradle's daemon"]);
});

test('a large lockfile of Yarn 1 loses no host and no scope', async (t) => {
  const entry = (name, host) => `"${name}@1":\n  version "1"\n  resolved "${at(host, `${name}.tgz`)}"\n\n`;
  const many = Array.from({ length: 10_000 }, (_, n) => entry(`p${n}`, 'mirror')).join('');
  const lockfile = `# yarn lockfile v1\n\n${many}${entry('@team/a', 'mirror')}${entry('b', 'files')}${many}`;
  assert.ok(lockfile.length > 2 ** 20);
  const { hosts } = await machine(t, { ...NPMRC, 'package.json': {}, 'yarn.lock': lockfile }).survey();
  assert.deepEqual(hosts, [MIRROR, 'team <~/.npmrc', 'files? <yarn.lock']);
});

test("a tool that ignores the proxy gets a cure, also for a host that it shares, until the user's settings have it", async (t) => {
  const files = { ...NPMRC, 'package.json': {}, 'build.gradle': `repositories { maven { url '${at('mirror')}' } }` };
  const { survey, write } = machine(t, files);
  const cures = async () => (await survey()).needs.flatMap(({ tool, proxyCure }) => (proxyCure ? tool : []));
  assert.deepEqual(await cures(), ['Gradle']);
  write('~/.gradle/init.d/proxy.gradle', "System.getenv('HTTPS_PROXY')");
  assert.deepEqual(await cures(), []);
});
