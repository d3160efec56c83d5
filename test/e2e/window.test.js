// The question in the agent's window. test/agents/window.test.js has the real agents.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Packages, writeJson } from '../world/packages.js';
import { madeUpToken } from '../world/secrets.js';
import { until } from '../world/terminal.js';
import { openWindow } from '../world/window.js';
import { World } from '../world/world.js';

const DECLINE = { action: 'decline' };

/** Gives its command a terminal of 40 columns, and leaves the standard descriptors alone. */
const IN_A_TERMINAL = `import os, sys
master, slave = os.openpty()
os.set_inheritable(master, True)
os.set_inheritable(os.open(os.ttyname(slave), os.O_RDWR), True)
os.system('stty rows 24 cols 40 </dev/tty')
os.execv(sys.argv[1], sys.argv[1:])`;

async function arrange(t, { init = false, ...options } = {}) {
  const world = await World.create(t, { init });
  await world.ok('rw agents --user claude codex && git switch -qc topic');
  const push = async (command = 'git push origin topic', more) => (await world.commit(), world.queue(command, more));
  const onRemote = async () => (await world.remoteRefs())['refs/heads/topic'];
  return { world, push, onRemote, window: await openWindow(world, options) };
}

test('only the typed word is a yes, and an entry is asked about once, until it changes', async (t) => {
  const { world, push, onRemote, window } = await arrange(t);
  assert.deepEqual(await window.endTurn('send'), { systemMessage: '', questions: [] });
  const sayingSend = (action) => ({ action, content: { answer: 'send' } });
  for (const reply of ['yes', 'send it', '', { action: 'accept' }, sayingSend('cancel'), sayingSend('decline')]) {
    await push();
    const { questions, systemMessage } = await window.endTurn(reply);
    assert.equal(questions.length, 1);
    assert.match(systemMessage, /^rw: NOT sent yet: topic .* In a terminal: rw-flush/m);
    assert.equal(systemMessage.includes('only the word send'), (reply.action ?? 'accept') === 'accept');
  }
  await world.queue('git push origin topic');
  assert.deepEqual((await window.endTurn('send')).questions, []);
  assert.equal(await onRemote(), undefined);
  await push();
  assert.match((await window.endTurn(' Send ')).systemMessage, /^rw: pushed topic \S+ -> \S+$/);
  assert.equal(await onRemote(), await world.plain('git rev-parse HEAD'));
});

test('a no holds the later pushes of the worktree, until a yes', async (t) => {
  const { world, push, onRemote, window } = await arrange(t);
  for (const no of [DECLINE, 'no']) {
    await push('git push --force origin topic');
    await window.endTurn(no);
    await world.ok('rw drop --all && rw init');
    await push();
    assert.match((await world.expectExit(75, 'rw-flush')).said, /the user did not allow a push in Claude Code/);
    assert.match((await window.endTurn('send')).questions[0], /you\s+declined\s+a\s+push/);
    await push();
    await world.ok('rw-flush');
    assert.equal(await onRemote(), await world.plain('git rev-parse HEAD'));
  }
});

test('where nobody is there, nothing is taken for a no, and the next person is asked', async (t) => {
  const { world, push, window } = await arrange(t);
  await push();
  const sdk = await openWindow(world, { env: { CLAUDE_CODE_ENTRYPOINT: 'sdk-ts' } });
  assert.equal((await sdk.endTurn(DECLINE)).questions.length, 1);
  for (const policy of ['never', { granular: { mcp_elicitations: false } }]) {
    const row = { type: 'turn_context', payload: { approval_policy: policy } };
    const codex = await openWindow(world, {
      agent: 'codex',
      transcript: world.write('../rollout', JSON.stringify(row)),
    });
    assert.deepEqual((await codex.endTurn(DECLINE)).questions, []);
  }
  assert.doesNotMatch((await window.endTurn()).questions[0], /declined/);
});

test('a yes that comes after the time limit sends nothing', async (t) => {
  const { world, push, onRemote, window } = await arrange(t);
  world.write('../.claude/settings.json', world.read('../.claude/settings.json').replace('1200', '8'));
  await push();
  const late = {};
  const { questions, systemMessage } = await window.endTurn(() => new Promise((resolve) => (late.answer = resolve)));
  assert.equal(questions.length, 1);
  assert.match(systemMessage, /NOT sent yet/);
  late.answer('send');
  await window.endTurn();
  assert.equal(await onRemote(), undefined);
});

test('the question shows the destination, a force, a secret and a CI file in three rows, and what does not fit stays', async (t) => {
  const { world, push, window } = await arrange(t);
  const token = madeUpToken();
  world.write('.github/workflows/ci.yml', 'on: push\n');
  world.write('config.js', `token = "${token}"\n`);
  await world.plain('git add -A');
  await push('git push --force origin topic');
  const { questions } = await window.endTurn('send');
  const rows = questions[0].split('\n');
  assert.ok(rows.length <= 3 && rows.every((row) => row.length <= 74), questions[0]);
  assert.match(
    rows.join(''),
    /^FORCE-push topic \(\w{7}\) to http:\/\/git\.example\.test:\d+\/app: SECRET in config\.js, CI FILE \.github\/workflows\/ci\.yml$/,
  );
  for (const name of ['a', 'b']) await world.queue(`git push origin main:refs/heads/${name.repeat(40)}`);
  assert.match(
    (await window.endTurn('send')).systemMessage,
    /^rw: pushed a+ .*\nrw: NOT sent yet: b+ .* In a terminal: rw-flush/,
  );
  assert.equal((await world.entries()).length, 1);
});

test('a force says what it erases, and erases nothing else', async (t) => {
  const { world, push, onRemote, window } = await arrange(t);
  const theirs = 'git commit -q --allow-empty -m theirs --author "Other <other@example.test>"';
  await world.plain(`${theirs} && git push -q origin topic && git reset -q --hard main`);
  await push('git push --force origin topic');
  assert.match((await window.endTurn('send')).questions[0], /\(\w{7}, erases 1 commit, 1 BY OTHERS\)/);
  await world.plain(`${theirs} && git push -q "$1" topic && git reset -q --hard main`, world.url);
  const unseen = await onRemote();
  for (const command of ['git push --force origin topic', 'git push origin :topic']) {
    await push(command);
    assert.match((await window.endTurn('send')).systemMessage, /commits on topic that the question did not show/);
    assert.equal(await onRemote(), unseen);
    await world.ok('rw drop --all');
  }
});

test('a secret does not share a yes with other work', async (t) => {
  const { world, push, window } = await arrange(t);
  world.write('config.js', `token = "${madeUpToken()}"\n`);
  await world.plain('git add -A');
  await push();
  await world.queue('git push origin main:other');
  assert.match((await window.endTurn('send')).questions[0], /^push other[^\n]*$/);
  assert.match((await window.endTurn()).questions[0], /^push topic[^]*SECRET/);
});

test('a narrow terminal gets a narrow question', async (t) => {
  const around = (command) => ['python3', '-c', IN_A_TERMINAL, ...command];
  const { push, window } = await arrange(t, { around });
  await push();
  const rows = (await window.endTurn()).questions[0].split('\n');
  assert.ok(rows.length > 1 && rows.every((row) => row.length <= 34), rows.join('\n'));
});

const FOR_A_TERMINAL = {
  'a deferred command': (world) => world.run('rw defer -- touch ../ran', { in: 'cursor' }),
  'a pre-push hook that has yet to run': (world) => {
    world.script('.git/hooks/pre-push', 'touch ../ran');
    world.forge((entry) => (entry.hookPending = true));
  },
  "a repository's own helper": (world) => world.plain('git config credential.helper "!touch ../ran"'),
  'a proxy that nobody has seen': (world) => world.plain('git config http.proxy http://proxy.example.test:1'),
  "another worktree's push": (world) => world.forge((entry) => (entry.worktree = world.home)),
};

for (const [name, change] of Object.entries(FOR_A_TERMINAL)) {
  test(`${name} stays for rw-flush`, async (t) => {
    const { world, push, window } = await arrange(t, { init: name.includes('helper') && 'routine' });
    if (!name.includes('command')) await push('git push --force origin topic');
    await change(world);
    const { questions, systemMessage } = await window.endTurn('send');
    assert.deepEqual(questions, []);
    assert.match(systemMessage, /NOT sent yet.*In a terminal: rw-flush/);
    assert.ok(!world.exists('../ran'));
  });
}

test('a push that needs a password stays, and the line says so', async (t) => {
  const { world, push, window } = await arrange(t);
  await push();
  world.server.intercept = (_, response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
  assert.match((await window.endTurn('send')).systemMessage, /needs a password.*rw-flush at a terminal/);
  assert.equal((await world.entries()).length, 1);
});

test("after the yes, no variable of the session loads the workspace's code", async (t) => {
  const { world, push, onRemote } = await arrange(t);
  world.script('../helper', 'echo "[$BASH_ENV]" >>"$HOME/seen"; echo username=a; echo password=b');
  await world.plain('git config --global credential.helper "!\\"$HOME/helper\\""');
  await push();
  world.server.intercept = ({ headers }, response) =>
    !headers.authorization && response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
  const withLogin = await openWindow(world, { env: { GH_CONFIG_DIR: world.path('gh') } });
  assert.deepEqual((await withLogin.endTurn('send')).questions, []);
  await (await openWindow(world, { env: { BASH_ENV: world.write('env.sh', '') } })).endTurn('send');
  assert.ok(await onRemote());
  assert.match(world.read('../seen'), /^(\[\]\n)+$/);
});

test('the yes covers what was judged before the question, and nothing that has changed since', async (t) => {
  const { world, push, onRemote, window } = await arrange(t);
  const secret = async () => {
    world.write('config.js', `token = "${madeUpToken()}"\n`);
    await world.plain('git add -A');
    await push();
    await world.plain('git update-ref refs/remotes/origin/other HEAD');
    await push();
  };
  const cases = [
    [push, push],
    [push, () => world.forge((entry) => (entry.updates[0].setUpstream = true))],
    [push, () => world.plain('git config http.sslVerify false')],
    [() => world.plain('git config --unset http.sslVerify').then(secret), () => {}],
  ];
  for (const [before, meanwhile] of cases) {
    await before();
    const { questions } = await window.endTurn(async () => (await meanwhile(), 'send'));
    assert.doesNotMatch(questions[0], /SECRET/);
    assert.equal(await onRemote(), undefined);
  }
});

const HOOKS = JSON.stringify({ hooks: { Elicitation: [{ hooks: [{ type: 'command', command: 'true' }] }] } });
const SKILL = '---\nname: x\nhooks:\n  ElicitationResult:\n    - hooks: []\n---\n';

test('where a hook could answer, or rw cannot tell, it does not ask', async (t) => {
  const usedSkill = (folder) =>
    JSON.stringify({ isMeta: true, message: { content: [{ text: `Base directory for this skill: ${folder}\n` }] } });
  const { world, push, onRemote } = await arrange(t);
  const window = await openWindow(world, { transcript: world.path('../transcript') });
  await push();
  for (const files of [
    { '.claude/settings.json': HOOKS },
    { '.claude/settings.local.json': HOOKS.replace('Elicitation', 'ElicitationResult') },
    { '.claude/settings.json': '{ "hooks": ' },
    { '.claude/settings.json': '{ "enabledPlugins": { "x@here": true } }' },
    { '.claude/skills/x/SKILL.md': SKILL },
    { '.claude/skills/y/.claude-plugin/plugin.json': '{}' },
    { '.claude/agents/x.md': SKILL.replace('El', '\\x45l') },
    { 'sub/.claude/skills/x/SKILL.md': SKILL, '../transcript': usedSkill(world.path('sub/.claude/skills/x')) },
    { '../transcript': usedSkill(world.path('gone/.claude/skills/x')) },
  ]) {
    for (const [file, text] of Object.entries(files)) world.write(file, text);
    const { questions, systemMessage } = await window.endTurn('send');
    assert.deepEqual(questions, [], Object.keys(files)[0]);
    assert.match(systemMessage, /A hook could answer in your place/);
    for (const path of ['.claude', 'sub', '../transcript']) rmSync(world.path(path), { recursive: true, force: true });
  }
  world.write('.claude/skills/x/SKILL.md', '---\nname: x\n---\nElicitation: a way to ask.\n');
  const { questions } = await window.endTurn(() => (world.write('.claude/settings.json', HOOKS), 'send'));
  assert.equal(questions.length, 1);
  assert.equal(await onRemote(), undefined);
});

test('a sandbox that starts the server itself is asked nothing, also with the network open', async (t) => {
  const { push, onRemote, window } = await arrange(t, { in: 'cursorOnline' });
  await push();
  assert.deepEqual(await window.endTurn('send'), { systemMessage: '', questions: [] });
  assert.equal(await onRemote(), undefined);
});

test('while one window asks, another does not, and the queue is not locked', async (t) => {
  const { world, push, window } = await arrange(t);
  const other = await openWindow(world, { agent: 'codex' });
  await push();
  const { systemMessage } = await window.endTurn(async () => {
    await world.queue('git push origin topic:second');
    assert.deepEqual((await other.endTurn('send')).questions, []);
    await world.sayYes();
    return 'send';
  });
  assert.equal(systemMessage, '');
  assert.equal((await world.ok('rw log')).match(/replayed/g).length, 2);
});

test('a yes is carried out though the agent is closed at once', async (t) => {
  const { push, onRemote, window } = await arrange(t);
  await push();
  void window.endTurn(() => (void sleep(100).then(window.close), 'send'));
  await until(onRemote);
});

test('the agent carries on after a download, three times in a row at most', async (t) => {
  const { world, window } = await arrange(t);
  const registry = await Packages.start(world);
  const decisions = [];
  for (const name of ['a', 'b', 'c', 'd']) {
    registry.add(name, '1.0.0');
    writeJson(world, 'package.json', { name: 'app', dependencies: { [name]: '1' } });
    await world.run('npm install', { in: 'cursor' });
    const { questions, decision, reason } = await window.endTurn('send', { stop_hook_active: String(name !== 'a') });
    assert.match(questions[0].replaceAll('\n', ''), new RegExp(`^download 1 package from http.* \\(new: ${name}\\)`));
    if (decision) assert.match(reason, /run the same install command again/);
    decisions.push(decision);
  }
  assert.deepEqual(decisions, ['block', 'block', 'block', undefined]);
});

test('a pull request takes its routine push along, and one with a secret takes a terminal', async (t) => {
  const { world, push, window } = await arrange(t, { init: 'routine' });
  await push();
  assert.deepEqual((await window.endTurn('send')).questions, []);
  const entry = JSON.parse(world.read(world.entryFiles()[0]));
  const { version, createdAt, askedAt, worktree } = entry;
  const request = {
    ...{ version, createdAt, askedAt, worktree, id: 'abcdef12', kind: 'pull-request', repository: 'forge.test/a/b' },
    ...{ head: 'topic', headOwner: null, base: null, title: 'T', draft: false, maintainerCanEdit: true, options: [] },
  };
  world.write('.git/rw/queue/abcdef12.json', JSON.stringify({ ...request, body: madeUpToken() }));
  assert.deepEqual((await window.endTurn('send')).questions, []);
  world.write('.git/rw/queue/abcdef12.json', JSON.stringify({ ...request, body: 'Why.' }));
  assert.match(
    (await window.endTurn()).questions[0],
    /^push topic .*\nopen PR "T" of topic at forge\.test\/a\/b with 1 line of text: "Why\."$/,
  );
});

test('askInAgent false turns it off', async (t) => {
  const { world, push, window } = await arrange(t);
  await push();
  await world.ok('rw config askInAgent false');
  assert.deepEqual(await window.endTurn('send'), { systemMessage: '', questions: [] });
});

test('an agent that is too old for the hook does not get it', async (t) => {
  const world = await World.create(t, { setup: false, init: false });
  world.script('../bin/claude', 'echo "2.1.99 (Claude Code)"');
  world.env.PATH = `${world.path('../bin')}:${world.plainPath}`;
  assert.match(await world.ok('rw agents --user claude'), /a yes still needs a terminal: .* this is 2\.1\.99/);
  assert.doesNotMatch(world.read('../.claude/settings.json'), /mcp_tool/);
  assert.ok(!world.exists('../.claude.json'));
});
