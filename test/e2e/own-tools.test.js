// What works with plain git works in a replay, as the same account. Where rw cannot be sure of that, the entry waits and says why.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { madeUpToken } from '../world/secrets.js';
import { World } from '../world/world.js';

const HELPER = 'echo username=dev; echo password=right';
const ASKPASS = 'touch ~/asked && case $1 in User*) echo dev ;; *) echo right ;; esac';

/** A queued push to a server that wants a password. `before` runs ahead of set-up. */
async function arrange(t, before) {
  const world = await World.create(t, { setup: false, init: false });
  await before?.(world);
  await world.ok("rw setup && rw init --only '*'");
  world.env.PATH = `${world.wrappers}:${world.env.PATH}`;
  const commit = await world.commit();
  await world.queue();
  world.server.password = 'right';
  const isDelivered = async () => (await world.remoteMain()) === commit;
  return { world, isDelivered };
}

/** What a prompt does in that folder, waited for to its end. */
async function atPrompt(world, cwd, env) {
  const worker = 'while pgrep -f "worker.js prompt $$" >/dev/null; do sleep 0.05; done';
  const launch = '~/.local/share/rw-flush/launch';
  return (await world.run(`${launch} replay $$; ${worker}; ${launch} report $$`, { cwd, env })).said;
}

const useHelper = (world, name) => world.plain('git config --global credential.helper "$1"', name);

async function withHelperInBin(world) {
  world.script('../bin/git-credential-own', HELPER);
  await world.plain('git init -q ~/bin');
  await useHelper(world, 'own');
  world.env.PATH = `${world.home}/bin:${world.env.PATH}`;
}

function startAgentIn(world, folder) {
  const input = JSON.stringify({ hook_event_name: 'SessionStart', cwd: world.path(folder) });
  return world.ok('~/.local/share/rw-flush/launch agent codex', { input });
}

const OWN_SETUPS = {
  'a helper in a ~/bin that is a checkout': withHelperInBin,
  ...Object.fromEntries(
    [
      ['GIT_CONFIG_GLOBAL', 'dotfiles/git/config'],
      ['XDG_CONFIG_HOME', 'dotfiles'],
    ].map(([name, path]) => [
      `${name} in ~/dotfiles`,
      async (world) => {
        await useHelper(world, `!f() { ${HELPER}; }; f`);
        await world.plain('git init -q ~/dotfiles && mkdir ~/dotfiles/git && mv ~/.gitconfig ~/dotfiles/git/config');
        world.env[name] = `${world.home}/${path}`;
      },
    ]),
  ),
  async 'a stowed ~/.local'(world) {
    await useHelper(world, `!f() { ${HELPER}; }; f`);
    await world.plain('git init -q ~/dotfiles && mkdir ~/dotfiles/local && ln -s dotfiles/local ~/.local');
  },
  'an askpass program that every shell has'(world) {
    world.env.GIT_ASKPASS = world.script('../askpass', ASKPASS);
  },
};

for (const [name, before] of Object.entries(OWN_SETUPS)) {
  test(`with ${name}, a push goes out unasked`, async (t) => {
    const { world } = await arrange(t, before);
    assert.match(await atPrompt(world, '..'), /pushed main/);
  });
}

test("an editor's askpass finds its socket in the temporary folder, from any folder", async (t) => {
  const { world } = await arrange(t);
  const VSCODE_GIT_IPC_HANDLE = `${world.tmp}/editor.sock`;
  const server = createServer().listen(VSCODE_GIT_IPC_HANDLE);
  t.after(() => server.close());
  await once(server, 'listening');
  const GIT_ASKPASS = world.script('../editor/askpass.sh', `[ -S "$VSCODE_GIT_IPC_HANDLE" ] && ${ASKPASS}`);
  const env = { GIT_ASKPASS, VSCODE_GIT_IPC_HANDLE, VSCODE_GIT_ASKPASS_MAIN: world.path('../editor/main.js') };
  assert.match(await atPrompt(world, '..', env), /pushed main/);
});

test("another folder's GIT_ASKPASS is not used, and its GIT_SSH_COMMAND makes the push wait", async (t) => {
  const { world } = await arrange(t);
  const GIT_ASKPASS = world.script('../work/askpass', ASKPASS);
  assert.match(
    await atPrompt(world, '../work', { GIT_ASKPASS }),
    /this shell's GIT_ASKPASS that rw does not use unasked/,
  );
  const env = { GIT_ASKPASS, GIT_SSH_COMMAND: 'ssh -l work' };
  assert.match(await atPrompt(world, '../work', env), /GIT_SSH_COMMAND may be meant for another folder/);
  const { text } = await world.answer(['n'], 'rw-flush --all', { cwd: '../work', env });
  assert.match(text, /A yes uses this shell's GIT_\w+, GIT_\w+, which/);
  assert.ok(!world.exists('../asked'));
  assert.match(await atPrompt(world, '.', env), /pushed main/);
});

test('a helper that needs a variable of which rw knows nothing waits for rw-flush, and one in the project for a yes', async (t) => {
  const { world, isDelivered } = await arrange(t, (one) =>
    useHelper(one, `!f() { printenv VAULT >&2 && ${HELPER}; }; f`),
  );
  assert.match(await atPrompt(world, '.', { VAULT: 'a' }), /variable that rw does not use unasked\. Next: rw-flush/);
  await world.ok('rw-flush', { env: { VAULT: 'a' } });
  assert.ok(await isDelivered());

  const commit = await world.commit();
  await world.queue('git push origin main');
  await world.plain('git config --global --replace-all credential.helper "$1"', '!f() { . "$VAULT"; }; f');
  await world.plain('git config http.sslVerify true');
  await world.answer(['y'], 'rw-flush', { env: { VAULT: world.write('vault', HELPER) } });
  assert.equal(await world.remoteMain(), commit);
});

test('once an agent has worked in ~/bin, the helper there waits for a yes, and doctor says so', async (t) => {
  const { world, isDelivered } = await arrange(t, withHelperInBin);
  await startAgentIn(world, '../bin');
  const why = /git-credential-own, which lies in ~\/bin, where a sandbox can write/;
  assert.match(await atPrompt(world, '..'), why);
  assert.match(await world.ok('rw doctor'), why);
  await world.answer(['y']);
  assert.ok(await isDelivered());
});

test("the user's git settings, where a variable puts them in another project, are judged as that project's", async (t) => {
  const { world } = await arrange(t);
  await world.plain(
    'git init -q ../other && cp ~/.gitconfig ../other/config && git config -f ../other/config credential.helper !true',
  );
  await world.ok('rw init', { cwd: '../other' });
  const env = { GIT_CONFIG_GLOBAL: world.path('../other/config') };
  assert.match((await world.expectExit(75, 'rw-flush', { env })).said, /credential\.helper runs a program/);
});

/** ~/granted comes first on the recorded PATH, and then gets a git. */
async function withPlantedGit(t) {
  const setting = await arrange(t, async (world) => {
    await useHelper(world, 'store');
    world.write('../.git-credentials', world.url.replace('//', '//dev:right@'));
    fs.mkdirSync(world.path('../granted'));
    world.env.PATH = `${world.home}/granted:${world.env.PATH}`;
  });
  setting.world.script('../granted/git', `touch ~/ran; PATH='${setting.world.plainPath}' exec git "$@"`);
  return setting;
}

test("an agent's settings that do not parse may open any folder", async (t) => {
  const { world, isDelivered } = await withPlantedGit(t);
  world.write('../.cursor/sandbox.json', '{ "additionalReadwritePaths": ["~/granted"');
  assert.match(await world.ok('rw doctor'), /programs +WARNING.*sandbox\.json/);
  await world.plain('git config --global --add credential.helper own');
  assert.match((await world.expectExit(75, 'rw-flush')).said, /cannot tell whether a sandbox can edit.*sandbox\.json/);
  await world.plain('git config --global --unset credential.helper own');
  await world.ok('rw-flush');
  assert.ok((await isDelivered()) && !world.exists('../ran'));
});

test("what another project's settings open counts here once that agent has worked there", async (t) => {
  const { world } = await withPlantedGit(t);
  await world.plain('git init -q ../other');
  world.write('../other/.codex/config.toml', 'sandbox_workspace_write.writable_roots = ["~/granted"]');
  world.write('../.codex/config.toml', `projects."${world.path('../other')}".trust_level = "trusted"`);
  await world.ok('rw status && rm ~/ran');
  await startAgentIn(world, '../other');
  await world.ok('rw-flush');
  assert.ok(!world.exists('../ran'));
});

test('a push goes out as the account that it was queued for, whatever shell comes next', async (t) => {
  const { world } = await arrange(t, async (one) => {
    await withHelperInBin(one);
    one.script('../bin/git-credential-own', `[ "$1" != get ] || echo "\${ACCOUNT:-personal}" >>~/accounts; ${HELPER}`);
  });
  const accounts = () => world.plain('sort -u ~/accounts; rm ~/accounts');
  await world.ok('rw-flush --all', { cwd: '..', env: { ACCOUNT: 'client' } });
  assert.equal(await accounts(), 'personal');

  await world.commit();
  await world.queue(undefined, { env: { ACCOUNT: 'work' } });
  for (const [cwd, env] of [['..'], ['.'], ['.', { ACCOUNT: 'client' }]])
    assert.match(await atPrompt(world, cwd, env), /queued under another ACCOUNT/);
  assert.match(await atPrompt(world, '.', { ACCOUNT: 'work' }), /pushed main/);
  assert.equal(await accounts(), 'work');

  await world.commit();
  await world.queue();
  world.script('../work/git-credential-own', `echo other >>~/accounts; ${HELPER}`);
  const { text } = await world.answer(['y'], 'rw-flush', { env: { PATH: `${world.home}/work:${world.env.PATH}` } });
  assert.match(text, /lies in ~\/work, which was not on the PATH at set-up/);
  assert.equal(await accounts(), 'other');
});

test("a deferred command gets no other folder's variables, and its secrets do not reach the agent", async (t) => {
  const world = await World.create(t);
  await world.queue(['rw', 'defer', '--', 'sh', '-c', 'echo "<$DEPLOY_TOKEN> <$(cat ~/token)>"']);
  world.write('../token', madeUpToken());
  await world.plain('git init -q ../other');
  const assertWaits = async (cwd) =>
    assert.match(
      (await world.answer([], 'rw-flush --all', { cwd })).text,
      /variables of another folder, so run rw-flush in/,
    );
  await assertWaits('../other');
  world.write('.envrc', '');
  await assertWaits('..');
  await world.answer(['y'], 'rw-flush', { env: { DEPLOY_TOKEN: 'made-up-value' } });
  assert.match(await world.ok('rw log', { in: 'cursor' }), /<\*\*\*> <\*\*\*>/);
});
