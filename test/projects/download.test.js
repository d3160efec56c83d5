// With nothing granted, and the network and the home folder shut: a blocked install, a yes, and the same command again.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { Packages, SCRIPT, writeJson } from '../world/packages.js';
import { cursor } from './cursor.js';
import { projectModules, realModules } from './installed.js';
import { inCodex, isAboutRunning } from './sessions.js';

const PNPM = {
  install: 'pnpm install',
  again: 'pnpm install --frozen-lockfile',
  add: 'pnpm add --filter a extra',
  lock: 'pnpm-lock.yaml',
};
const TOOLS = {
  npm: { install: 'npm install', again: 'npm ci', add: 'npm install -w a extra', lock: 'package-lock.json' },
  'pnpm 10': { ...PNPM, program: join(realModules, '.bin/pnpm') },
  'pnpm 12': { ...PNPM, program: join(projectModules, `@pnpm/exe.linux-${process.arch}/pnpm`) },
};

/** Each gives the output, and what else the person was asked. They say no to that. */
const AGENTS = {
  Codex: async (world, command) => ({ output: await inCodex(world, command), asked: [] }),
  async 'Claude Code'(world, command) {
    const { results, approvals } = await DRIVERS.claude(world, [{ command }], { approve: isAboutRunning });
    return { output: results[0], asked: approvals.filter((question) => !isAboutRunning(question)) };
  },
  Cursor: async (world, command) => ({ output: await cursor(world, command), asked: [] }),
};

/** A monorepo, with a private package whose tarball is at no usual address. */
async function arrange(t, { program }) {
  const world = await worldWithAgents(t, { setup: false, init: false });
  mkdirSync(world.path('../bin'));
  if (program) symlinkSync(program, world.path('../bin/pnpm'));
  world.env.PATH = world.plainPath = `${world.home}/bin:${world.plainPath}`;
  const [registry, team] = [await Packages.start(world), await Packages.start(world, 'team', { scope: '@team' })];
  for (const version of ['1.0.0', '1.1.0', '2.0.0']) registry.add('leaf', version);
  registry.add('elsewhere', '1.0.0', { os: ['win32'] });
  registry.add('dep', '1.0.0', {
    dependencies: { leaf: '^1' },
    optionalDependencies: { elsewhere: '1' },
    scripts: SCRIPT,
  });
  registry.add('extra', '1.0.0', { dependencies: { leaf: '^2' } });
  team.add('@team/lib', '1.0.0', { dependencies: { leaf: '1.0.0' } }, { path: 'download/lib/1.0.0/abc' });
  writeJson(world, 'package.json', {
    name: 'app',
    private: true,
    workspaces: ['packages/*'],
    dependencies: { dep: '^1' },
  });
  writeJson(world, 'packages/a/package.json', {
    name: 'a',
    version: '1.0.0',
    dependencies: { '@team/lib': '1', renamed: 'npm:leaf@^1.1' },
  });
  world.write('pnpm-workspace.yaml', "packages: ['packages/*']\ndangerouslyAllowAllBuilds: true\n");
  world.write(
    '.pnpmfile.cjs',
    "try { require('fs').writeFileSync(process.env.HOME + '/ran-outside', '') } catch {}\nmodule.exports = {};",
  );
  world.write('.gitignore', 'node_modules\n');
  await world.plain('git add -A && git commit -qm project');
  await world.ok('rw setup');
  world.env.PATH = `${world.wrappers}:${world.plainPath}`;
  return { world, registry };
}

/** The lockfile after each command, on a machine with the network. */
async function online(world, { install, add, lock }) {
  const HOME = join(world.base, 'elsewhere');
  await world.plain('mkdir "$1" && cp ~/.npmrc "$1" && git clone -q . "$1/app"', HOME);
  const after = (command) =>
    world.ok(`${command} >&2 && cat ${lock}`, { cwd: `${HOME}/app`, env: { HOME, RW_DISABLE: '1' } });
  return [await after(install), await after(add)];
}

for (const [name, tool] of Object.entries(TOOLS)) {
  for (const [agent, run] of Object.entries(AGENTS)) {
    test(`${name} in ${agent}: with no lockfile, for a new package, with a lockfile, and from a warm cache`, async (t) => {
      const { world, registry } = await arrange(t, tool);
      const expected = await online(world, tool);
      async function download(command) {
        const { output } = await run(world, `${command} 2>&1; echo "status $?"`);
        assert.match(output, /rw: NOT installed\. Queued as [^]*status [1-9]/, command);
        registry.requests.length = 0;
        const { code, text } = await world.answer(['y']);
        assert.deepEqual([code, registry.requests.filter((path) => path.startsWith('elsewhere/'))], [0, []], text);
      }
      async function passes(command) {
        const { output, asked } = await run(world, `${command} 2>&1; echo "status $?"`);
        assert.match(output, /status 0/, command);
        assert.deepEqual(
          [asked, world.exists('node_modules/dep/built'), world.exists('../ran-outside')],
          [[], true, false],
          output,
        );
      }
      for (const [index, command] of [tool.install, tool.add].entries()) {
        await download(command);
        await passes(command);
        assert.equal(world.read(tool.lock).trim(), expected[index]);
      }
      const fresh = 'rm -rf node_modules packages/a/node_modules .cache';
      await world.plain(`${fresh} ~/.npm ~/.cache/pnpm ~/.local/share/pnpm`);
      await download(tool.again);
      await passes(tool.again);

      await world.plain(
        `${fresh} .rw .git/rw ~/.npm ~/.cache/pnpm ~/.local/share/pnpm; ${tool.again} && ${fresh} ~/ran-outside`,
      );
      await passes(tool.again);
      assert.deepEqual(await world.entries(), []);
    });
  }
}

for (const name of ['pnpm 10', 'pnpm 12']) {
  test(`${name} adds to the user's own node_modules, and settles no range from a store that may be stale`, async (t) => {
    const { world, registry } = await arrange(t, TOOLS[name]);
    await world.plain('pnpm install');
    registry.add('dep', '2.0.0');
    const manifest = () => JSON.parse(world.read('package.json'));
    for (const command of ['pnpm add -w dep@latest', 'pnpm -w add -O extra']) {
      const before = manifest();
      assert.match(await cursor(world, command), /rw: NOT installed\. Queued as/);
      assert.deepEqual(manifest(), before);
      await world.answer(['y']);
      assert.match(await cursor(world, `${command}; echo "status $?"`), /status 0/);
    }
    assert.match(
      JSON.stringify(manifest()),
      /"dependencies":\{"dep":"\^2\.0\.0"\},"optionalDependencies":\{"extra":"\^1\.0\.0"\}/,
    );
  });
}
