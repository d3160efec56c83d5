import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { checkout, realTools } from '../world/paths.js';
import { worldWithTools } from '../world/real.js';
import { startRegistry } from '../world/registry.js';

const manual = fs.readFileSync(`${checkout}/docs/release.md`, 'utf8');

// For each heading of the manual: what the agent would have typed, the files that the tool needs, and the tag that it makes.
const TOOLS = {
  'npm version': { tag: 'v1.1.0' },
  'release-it': {
    usual: 'npx release-it minor --ci',
    tag: '1.1.0',
    files: { '.release-it.json': { npm: { skipChecks: true } } },
  },
  'semantic-release': {
    usual: 'npx semantic-release --no-ci',
    tag: 'v1.0.0',
    files: { '.releaserc.json': { branches: ['main'], plugins: ['@semantic-release/commit-analyzer'] } },
  },
  changesets: {
    usual: 'npx changeset publish',
    tag: 'v1.1.0',
    files: {
      '.changeset/config.json': { baseBranch: 'main', changelog: false, access: 'public' },
      '.changeset/a.md': '---\n"app": minor\n---\n\nA feature\n',
    },
  },
  lerna: {
    usual: 'npx lerna version minor --yes',
    tag: 'v1.1.0',
    files: { 'lerna.json': { version: '1.0.0', packages: ['.'] } },
  },
};

for (const [name, { usual, tag, files = {} }] of Object.entries(TOOLS)) {
  test(`${name}: a failure names the way that works, and the manual's recipe reaches the remote`, async (t) => {
    const world = await worldWithTools(t);
    await startRegistry(world);
    world.env.NX_DAEMON = 'false';
    const all = {
      'package.json': { name: 'app', version: '1.0.0', license: 'MIT' },
      '.gitignore': 'node_modules\n.nx\n',
      ...files,
    };
    for (const [file, content] of Object.entries(all))
      world.write(file, typeof content === 'string' ? content : JSON.stringify(content));
    fs.mkdirSync(world.path('node_modules/.bin'), { recursive: true });
    for (const program of ['release-it', 'semantic-release', 'changeset', 'lerna'])
      fs.symlinkSync(`${realTools}/${program}`, world.path(`node_modules/.bin/${program}`));
    await world.plain(
      'git add . && git commit -qm "feat: a feature" && git push -q && git --git-dir "$1" symbolic-ref HEAD refs/heads/main',
      world.bare(),
    );
    const [, recipe] = new RegExp(`### ${name}\n[^]*?\`\`\`sh\n([^]*?)\`\`\``).exec(manual);

    for (const command of usual ? [usual, `rw run -- ${usual}`] : []) {
      const { code, said, all: output } = await world.run(command, { in: 'cursor' });
      assert.notEqual(code, 0, output);
      const ways = /What works: (.*)/.exec(said)?.[1].split(', then ');
      assert.ok(
        ways?.every((way) => recipe.includes(`${way}\n`)),
        output,
      );
    }
    const { all: queued } = await world.queue(recipe);
    const questions = recipe.match(/rw defer|npm publish/g) ?? [];
    const { code, text } = await world.answer(questions.map(() => 'y'));
    assert.equal(code, 0, queued + text);
    const refs = await world.remoteRefs();
    assert.deepEqual(
      [refs['refs/heads/main'], `refs/tags/${tag}` in refs],
      [await world.plain('git rev-parse main'), true],
      text,
    );
  });
}
