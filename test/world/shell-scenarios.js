import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { holdUp } from './hold-up.js';
import { until } from './terminal.js';
import { World } from './world.js';

const SHELLS = {
  bash: { rc: '.bashrc', prompt: "PS1='[$?] ready> '", prepend: 'PATH="$HOME/nvm:$PATH"' },
  zsh: {
    rc: 'zdot/.zshrc',
    prompt: "PS1='[%?] ready> '; autoload -Uz compinit; compinit -u -D",
    prepend: 'PATH="$HOME/nvm:$PATH"',
  },
  fish: {
    rc: '.config/fish/config.fish',
    prompt: 'function fish_prompt; echo -n "[$status] ready> "; end',
    prepend: 'set -x PATH $HOME/nvm $PATH',
  },
};

/** The same scenarios, for each real shell on a terminal. */
export function shellScenarios(shell) {
  const { rc, prompt, prepend } = SHELLS[shell];
  async function arrange(t, options) {
    const world = await World.create(t, { setup: false, ...options });
    world.script('../nvm/git', `exec '${await world.plain('command -v git')}' "$@"`);
    world.write('../.zshenv', 'ZDOTDIR=$HOME/zdot\n');
    // With this folder there, fish does not start making completions from every manual page.
    world.write('../.local/share/fish/generated_completions/.keep', '');
    world.write(`../${rc}`, `${prompt}\n${prepend}\n`);
    await world.ok('rw setup');
    world.env.PATH = `${world.wrappers}:${world.plainPath}`;
    return [world, (more) => world.shell([shell, '-i'], more)];
  }

  test(`${shell}: the wrappers come first in login, interactive and snapshot shells`, async (t) => {
    const [world, open] = await arrange(t);
    for (const flags of ['-lc', '-ic', '-ilc']) {
      const found = await world.ok([shell, flags, 'command -v git'], { env: { PATH: world.plainPath } });
      assert.equal(found.split('\n').at(-1), `${world.wrappers}/git`, flags);
    }
    const terminal = await open();
    await terminal.type(`${prepend}\n`).expect(/\n[^]*ready> /);
    await terminal.type('command -v git\n').expect(/rw-flush\/bin\/git/);
  });

  test(`${shell}: the next prompt replays, from any folder and any worktree, and keeps the status`, async (t) => {
    const [world, open] = await arrange(t);
    const terminal = await open();
    const commit = await world.commit();
    await world.queue();
    await terminal.type('sh -c "exit 7"\n').expect(/\[7\] ready> /);
    await world.promptSays(terminal, /pushed main/);
    assert.equal(await world.remoteMain(), commit);
    await world.plain('git worktree add -q ../linked');
    await world.queue('git push origin linked', { cwd: '../linked', workspace: '../linked' });
    await world.promptSays(terminal, /pushed linked/);
  });

  test(`${shell}: an entry that was still being written at one prompt is replayed at the next`, async (t) => {
    const [world, open] = await arrange(t);
    const terminal = await open();
    await world.commit();
    const { reached, release } = holdUp(world, 'git', 'before', 'fs.renameSync');
    const queued = world.queue('git push origin main', { in: 'unshare' });
    await reached();
    await terminal.type('sleep 0.1; echo a b | tr " " -\n').expect(/a-b[^]*ready> /);
    release();
    await queued;
    await world.promptSays(terminal, /pushed main/);
  });

  test(`${shell}: a held entry gets one notice a shell, and no more Node`, async (t) => {
    const [world, open] = await arrange(t, { init: false });
    await world.commit();
    await world.queue();
    const launch = '../.local/share/rw-flush/launch';
    world.write(launch, world.read(launch).replace('\n', '\necho "$1" >>"$HOME/starts"\n'));
    for (const tab of [1, 2]) {
      const terminal = await open();
      await world.promptSays(terminal.type('cd my*\n'), /held \w+: main.*not trusted/);
      await terminal.type('cd /\ncd ~/my*\necho one two | tr " " -\n').expect(/one-two[^]*ready> /);
      assert.equal(terminal.text.match(/not trusted/g).length, 1);
      assert.equal(world.read('../starts').match(/replay/g).length, tab);
    }
  });

  test(`${shell}: trust releases no held entry, and a later push goes at the next prompt`, async (t) => {
    const [world, open] = await arrange(t, { init: false });
    await world.commit();
    await world.queue();
    const terminal = await open({ cwd: world.repo });
    await world.promptSays(terminal, /not trusted/);
    await world.ok("rw init --only '*'");
    assert.match((await world.expectExit(75, 'rw-flush')).said, /queued before/);
    // The other way round, a prompt between the two writes would look too early, and not again.
    const timeOf = (name) => statSync(world.path(name)).mtimeMs;
    assert.ok(timeOf('../.config/rw-flush/trust.json') <= timeOf('../.local/share/rw-flush/watch'));
    await world.queue();
    await world.promptSays(terminal, /pushed main/);
  });

  test(`${shell}: an idle prompt writes nothing`, async (t) => {
    const [world, open] = await arrange(t);
    const state = world.path('../.local/state/rw-flush');
    const terminal = await open();
    async function timesAfterPrompts() {
      for (let round = 0; round < 2; round++) await terminal.type('echo a b | tr " " -\n').expect(/a-b[^]*ready> /);
      return readdirSync(state, { recursive: true }).map((name) => [name, statSync(join(state, name)).mtimeMs]);
    }
    assert.deepEqual(await timesAfterPrompts(), await timesAfterPrompts());
  });

  test(`${shell}: a hanging remote holds no prompt and eats no typed text, and reports later`, async (t) => {
    const [world, open] = await arrange(t);
    await world.commit();
    await world.queue();
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const before = world.server.requests.length;
    world.server.intercept = () => released;
    const terminal = world.terminal([shell, '-i'], { cwd: '/' });
    await until(() => world.server.requests.length > before);
    await terminal.type('echo typed ahead | tr " " -\n').expect(/typed-ahead[^]*ready> /);
    assert.doesNotMatch((await open()).text, /rw:/);
    release(false);
    await world.promptSays(terminal, /pushed main/);
  });

  test(`${shell}: rw completes its commands and their options`, async (t) => {
    const [, open] = await arrange(t);
    const terminal = await open();
    await terminal.type('rw stat\t--js\t\n').expect(/"entries": \[\]/);
  });
}
