// For each thing that an agent can deny: a command fails, and passes once a cure is applied as rw printed it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { grant } from './grant.js';

const node = (code) => `rw run -- node -e '${code}'`;

const DENIALS = {
  network: { command: 'git ls-remote origin', cause: /blocks network access to git\.example\.test/ },
  write: {
    prepare: (world) => mkdirSync(world.path('../notes/tool'), { recursive: true }),
    command: node('fs.writeFileSync(os.homedir() + "/notes/tool/a", "")'),
    cause: /blocks writing to .*notes\/tool\/a/,
  },
  cache: { command: 'npm cache verify', cause: /blocks writing to the cache folder/ },
  commit: {
    command: 'rw run -- sh commit.sh',
    prepare: (world) => world.write('commit.sh', 'git commit --allow-empty -m x'),
    cause: /git directory/,
  },
  config: { command: 'git config a.b c', cause: /blocks writing to git's configuration/ },
  read: {
    prepare: (world) => world.write('../notes/private/a', ''),
    command: node('fs.readFileSync(os.homedir() + "/notes/private/a")'),
    cause: /blocks reading .*notes\/private\/a/,
  },
  listen: { command: node('net.createServer().listen(0, "127.0.0.1", process.exit)'), cause: /blocks listening/ },
  socket: {
    async prepare(world) {
      const server = createServer((socket) => socket.end());
      await once(server.listen(world.path('app.sock')), 'listening');
      world.onClose(() => server.close());
    },
    command: node('net.connect("./app.sock", process.exit)'),
    cause: /blocks the Unix socket/,
  },
};

/** Makes the change that a "for good" line describes, as a person would in an editor. */
function editSettings(world, advice) {
  const [, file, steps] = /for good, in (.+?): (.*)/.exec(advice);
  const inHome = (name) => world.path(name.replace(/^~/, world.home));
  const [path, missing] = [inHome(file), /Then create (\S+)/.exec(steps)?.[1]];
  if (missing) mkdirSync(inHome(missing), { recursive: true });
  const [, item, listKey] = /add ("[^"]+"|\S+) to ([\w.]*\w)/.exec(steps) ?? [];
  const [key, value] = item ? [listKey, [item.replaceAll('"', '')]] : [/set ([\w.]+) = true/.exec(steps)[1], true];
  if (path.endsWith('.toml')) return world.write(path, `${key} = ${JSON.stringify(value)}\n`);
  const settings = world.exists(path) ? JSON.parse(world.read(path)) : {};
  const names = key.split('.');
  names.slice(0, -1).reduce((table, name) => (table[name] ??= {}), settings)[names.at(-1)] = value;
  world.write(path, JSON.stringify(settings));
}

const CURES = {
  parameter: {
    // Claude Code's auto mode, and so its allowed_domains, cannot be had without an account.
    sign: /rerun with (?!allowed_domains)/,
    apply: (_, advice, command, agent) => agent.withParameter(command, /rerun with (.*)/.exec(advice)[1]),
  },
  setting: {
    lasts: true,
    sign: /for good, in .*: (add \S+ to |set \S+ = true)/,
    apply: (world, advice, command) => (editSettings(world, advice), command),
  },
  grant: {
    lasts: true,
    sign: /user can run rw grant/,
    async apply(world, advice, command) {
      assert.match(await grant(world, /user can run rw grant(.*?)(, which .*|\.)$/m.exec(advice)[1]), /Written|Done/);
      return command;
    },
  },
  free: {
    sign: /without any permission/,
    apply: (_, advice, command) => `${/first run `(.+?)`/.exec(advice)[1]}; ${command}`,
  },
};

/**
 * `agent` has `create(t, denial)`, `run(world, step)` and `withParameter(command, text)`. `table` has, for each denial,
 * exactly the cures that rw must print.
 */
export function testCures(title, agent, table) {
  for (const [name, cures] of Object.entries(table)) {
    const { prepare, command: bare, cause } = DENIALS[name];
    // The agent sees a success, and so shows the output as it is.
    const command = `${bare} 2>&1; echo "status $?"`;
    // A lasting cure needs a world of its own. The others leave the denial in place, and go first.
    const [lasting, ...otherLasting] = cures.filter((cure) => CURES[cure].lasts);
    const first = [...cures.filter((cure) => !CURES[cure].lasts), ...(lasting ? [lasting] : [])];
    for (const tried of [first, ...otherLasting.map((cure) => [cure])]) {
      test(`${title} denies ${name}, and each of these cures lifts that: ${tried.join(', ')}`, async (t) => {
        const world = await agent.create(t, name);
        await prepare?.(world);
        const advice = await agent.run(world, command);
        assert.match(
          advice,
          new RegExp(`rw: the ${title} sandbox ${cause.source.startsWith('blocks') ? '' : '.*'}${cause.source}`),
        );
        assert.match(advice, /status [1-9]/);
        assert.ok(advice.match(/^rw: .*\n/gm).join('').length <= 600, advice);
        assert.deepEqual(
          Object.keys(CURES).filter((one) => CURES[one].sign.test(advice)),
          cures,
          advice,
        );
        for (const cure of tried) {
          const cured = await agent.run(world, await CURES[cure].apply(world, advice, command, agent));
          assert.match(cured, /status 0/, `${advice}\n${cured}`);
          assert.doesNotMatch(cured, /rw: /);
        }
      });
    }
  }
}
