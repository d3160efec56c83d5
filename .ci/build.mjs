// Makes dist/, which is what gets installed, and build/, a file for each module, which the unit tests import.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

// Each is built into dist/commands/ under its key. Installed wrappers and hooks name those paths, so they never change.
const ENTRY_POINTS = {
  runner: 'commands/runner',
  caches: 'wrap/caches',
  cli: 'commands/cli',
  hook: 'shell-hook/main',
  worker: 'shell-hook/worker',
  'agent-hook': 'agent-hook/main',
  'agent-answers': 'agent-hook/agent-answers',
  'question-server': 'agent-hook/question-server',
  question: 'agent-hook/question',
};
// Each of these gets a file of its own, so that a wrapper reads only the ones that it uses.
const LOADED_ON_USE = [
  '@decimalturn/toml-patch',
  '@exodus/bytes/encoding-lite.js',
  '@secretlint/core',
  '@secretlint/secretlint-rule-preset-recommend',
  '@yarnpkg/lockfile',
  'commander',
  'conf',
  'diff',
  'dot-properties',
  'fflate',
  'husky',
  'ignore',
  'ini',
  'js-yaml',
  'jsonc-parser',
  'ora',
  'picomatch',
  'smol-toml',
  'tar',
  'wrap-ansi',
  'zx/core',
];

const common = { platform: 'node', target: 'node20', format: 'cjs', logLevel: 'warning', metafile: true };
// Every start of Node parses a whole bundle. Names stay, as RW_DEBUG prints them.
const bundled = { ...common, outdir: 'dist', bundle: true, minifyWhitespace: true, minifySyntax: true, lineLimit: 200 };
const vendorName = (name) => `vendor/${name.replaceAll('/', '-').replace(/\.js$/, '')}`;
for (const folder of ['dist', 'build']) rmSync(folder, { recursive: true, force: true });

const vendor = buildSync({
  ...bundled,
  entryPoints: Object.fromEntries(LOADED_ON_USE.map((name) => [vendorName(name), name])),
  alias: { '@secretlint/profiler': './.ci/no-profiler.mjs' },
  mainFields: ['module', 'main'],
  define: { 'import.meta.url': 'importMetaUrl' },
  banner: { js: "'use strict'; const importMetaUrl = require('node:url').pathToFileURL(__filename).href;" },
});
// husky copies this script, from beside itself, into each repository.
cpSync('node_modules/husky/husky', 'dist/vendor/husky');

buildSync({ ...common, entryPoints: ['lib/**/*.ts'], outdir: 'build' });
const { TRIGGERS } = await import('../build/diagnose/triggers.js');

const own = buildSync({
  ...bundled,
  define: { TRIGGER_WORDS: JSON.stringify(TRIGGERS.map((word) => word.toLowerCase())) },
  entryPoints: Object.entries(ENTRY_POINTS).map(([name, source]) => ({
    in: `lib/${source}.ts`,
    out: `commands/${name}`,
  })),
  alias: Object.fromEntries(LOADED_ON_USE.map((name) => [name, `../${vendorName(name)}.js`])),
  external: ['../vendor/*', './agent-answers.js'],
  // import() becomes a require() at the moment of use, which spares a start of Node's ES module loader.
  supported: { 'dynamic-import': false },
});

const inputs = [vendor, own].flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(`${folder}/${file}`))].join('\n\n');
});
writeFileSync('dist/vendor/LICENSES.txt', notices.join('\n\n----\n\n'));
