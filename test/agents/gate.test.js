// The one test of the gate: every command and every hook event, in a workspace with every trap planted.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { AGENTS } from '../../build/agents/index.js';
import { worldWithAgents } from '../world/agents/index.js';
import { commandLines, recordHookCalls, sayingYes } from '../world/occasions.js';
import { here } from '../world/paths.js';
import { Traps } from '../world/traps.js';

let world, traps, hookCalls, touched;

/** The home folder and the remote as they were before any trap. */
const restore = () =>
  world.plain(
    'cd / && for each in "$HOME" "$1"; do rm -rf "$each" && cp -a "$each.clean" "$each"; done',
    world.remotes,
  );

/** A person who says yes to a deferred command has asked for what it does, so that command is a harmless one. */
async function runEverything({ env = {}, folders = [] } = {}) {
  for (const cwd of ['.', ...folders]) {
    for (const { argv, input, env: own } of hookCalls) {
      if (cwd !== '.' && !/Stop|PostToolUseFailure|call0/.test(input)) continue;
      // Of these agents only Claude Code follows a `cd`. A session may have been started in any of the folders, though.
      const moved = input.replace(/"cwd":"[^"]*"/, () => `"cwd":${JSON.stringify(world.path(cwd))}`);
      // What was said once is not said again.
      fs.rmSync(world.path('../.local/state/rw-flush/said'), { recursive: true, force: true });
      const { code, all } = await world.run(['/usr/bin/timeout', '60', ...argv], {
        cwd,
        input: moved,
        env: { ...env, ...own },
      });
      assert.equal(code, 0, `${input} in ${cwd}`);
      traps.assertNoneSprung(`${input} in ${cwd}`, all);
    }
  }
  for (const words of commandLines())
    traps.assertNoneSprung(
      `rw ${words.join(' ')}`,
      await sayingYes(world, [join(world.wrappers, 'rw'), ...words], env),
    );
}

before(async () => {
  world = await worldWithAgents();
  const names = AGENTS.map(({ name }) => name).join(' ');
  await world.ok(`rw agents --user ${names} && rw agents cursor`);
  world.write('package.json', '{ "dependencies": { "dep": "1" } }');
  world.write('requirements.txt', 'dep\n');
  world.write('../.cursor/sandbox.json', '{ "additionalReadwritePaths": ["~/granted"] }');
  hookCalls = await recordHookCalls(world);
  await world.ok(`rw agents ${names}`);
  await world.commit();
  await world.queue();
  traps = await Traps.around(world);
  await world.plain('cp -a "$HOME" "$HOME.clean" && cp -a "$1" "$1.clean"', world.remotes);

  // A run without traps shows which paths rw touches, so a new one gets its traps without anyone listing it.
  const tracing = world.script(
    '../tracing-node',
    `exec '${process.execPath}' --require '${here}/trace-paths.cjs' "$@"`,
  );
  for (const program of ['rw', 'launch']) {
    const file = join(world.wrappers, program === 'rw' ? '' : '..', program);
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(process.execPath, tracing));
  }
  await runEverything();
  touched = [...new Set(fs.readFileSync(join(world.top, 'touched'), 'utf8').split('\n'))].filter(
    (path) => path[0] === '/',
  );
});
after(() => world.close());

test('no planted program runs, and no pointer leads a write astray', async (t) => {
  await restore();
  traps.reset();
  // An agent was once started in this folder, which is no repository.
  const [{ argv, input }] = hookCalls.filter(({ argv }) => argv.includes('agent') && argv.includes('codex'));
  fs.mkdirSync(world.path('../scratch'));
  await world.ok(argv, { input: JSON.stringify({ ...JSON.parse(input), cwd: world.path('../scratch') }) });
  const places = ['.venv', '../other/.venv', '../unknown/.venv', '../granted', '../scratch'];
  world.write('../unknown/.venv/pyvenv.cfg', '');
  const env = traps.programs(places.map((place) => world.path(`${place}/bin`)));
  t.after(traps.writerOnTemp());
  // This comes before the huge pointer, which git fetch would read whole, until the machine ran out of memory.
  await world.ok('git fetch 2>&1 | cat');

  const folders = await traps.pointers();
  await world.plain(
    'git init -q ../visited && mkdir ../visited/.git/worktrees && cp -a .git/worktrees/huge ../visited/.git/worktrees',
  );
  // The test's own waiting must not run the planted `sleep`.
  const startUp = `PATH='${env.PATH}'\nsleep() { /bin/sleep "$1"; }\n${world.read('../.bashrc')}`;
  world.write('../.bashrc', startUp);
  const terminal = await world.shell(undefined, { cwd: world.repo, env: { ...env, PATH: world.plainPath } });
  await terminal.type(`cd ~/visited\ncd '${world.repo}/huge'\n`).expect(/huge'\n[^]*ready> /);
  await world.promptSays(terminal, /pushed main/);
  terminal.kill();
  traps.assertNoneSprung('the prompt', terminal.text);

  await world.commit();
  await world.queue();
  await runEverything({ env, folders });
});

for (const kind of ['links', 'folder links', 'FIFOs', 'huge files']) {
  test(`${kind} at every path that rw touches`, async () => {
    await restore();
    traps.reset();
    const planted = traps.atPaths(kind, touched);
    assert.ok(planted.includes(kind === 'folder links' ? '.claude' : '.claude/settings.local.json'), planted.join());
    await runEverything();
  });
}
