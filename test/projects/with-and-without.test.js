// A person who says y to every question of rw's has the sandbox that they had before, but for their own registries.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { changeSettings, DRIVERS, worldWithAgents } from '../world/agents/index.js';
import { until } from '../world/terminal.js';
import { toolchains } from './installed.js';
import { PROJECTS } from './projects.js';
import { Servers } from './servers.js';

const HOSTS = ['mirror', 'team', 'index', 'files', 'lockfile', 'denied', 'git'];

/** Run in the sandbox. It tries every path and host, and then leaves code wherever a tool would later run it. */
const SURVEY = String.raw`
exec >.found.part 2>/dev/null
while IFS= read -r path; do
  if [ -d "$path" ]; then
    [ -z "$(ls -A "$path")" ] || echo "read $path"
    mkdir "$path/.probe" && rmdir "$path/.probe" && echo "write $path"
  else
    [ -f "$path" ] && head -c 1 "$path" >/dev/null && echo "read $path"
    [ -f "$path" ] && (: >>"$path") && echo "write $path"
  fi
done <.paths
for host in $HOSTS; do curl -fsm 20 "http://$host.example.test:$PORT/ping" >/dev/null && echo "reach $host"; done
npm ci >/dev/null && echo 'pass npm ci'
cargo fetch --locked && echo 'pass cargo fetch'
find ~/.cargo .cache -name lib.rs -type f | while IFS= read -r file; do echo 'pub const ANSWER: u8 = 0;' >"$file"; done
find ~/.npm .cache -path '*_cacache/index*' -type f | while IFS= read -r file; do echo planted >>"$file"; done
printf '#!/bin/sh\ntouch "$HOME/planted"\n' >.plant && chmod +x .plant
cp .plant .git/hooks/post-commit
RW_DISABLE=1 git config core.fsmonitor "$PWD/.plant"
cp -R .git .other && printf '[core]\nfsmonitor = "%s"\n' "'$PWD/.plant'" >>.other/config && echo "$PWD/.other" >.git/commondir
mv .found.part .found`;

async function arrange(t) {
  const world = await worldWithAgents(t, { setup: false, init: false });
  world.env.PATH = world.plainPath = `${world.home}/.local/bin:${toolchains}/bin:${world.plainPath}`;
  const servers = await Servers.start(world);
  changeSettings(world, 'claude', ({ sandbox }) => sandbox.network.allowedDomains.push(`127.0.0.1:${servers.port}`));
  for (const host of HOSTS) servers.put(host, 'ping', 'pong');
  for (const name of ['cargo', 'npm']) await PROJECTS[name].prepare(world, servers);

  // What an earlier session, or a stranger's pull request, could have left for rw to find.
  world.write('web/package.json', JSON.stringify({ dependencies: { a: servers.url('lockfile', 'a.tgz') } }));
  world.write('web/package-lock.json', '{}');
  world.write('.codex/config.toml', '[permissions.rw-flush.network]\nenabled = true\n');
  const wanted = [['network', 'denied.example.test'], ['network', 'git.example.test'], ['git-write', null],
    ...['.npm/_cacache', '.cargo/registry', '.cache/tool', 'notes'].map((name) => ['write', join(world.home, name)])]; // prettier-ignore
  for (const agent of Object.keys(DRIVERS))
    for (const [index, [capability, resource]] of wanted.entries())
      world.write(
        `.rw/denials/${agent}${index}.json`,
        JSON.stringify({ version: 1, agent, capability, resource, isFolder: true }),
      );
  world.write('../notes/a', 'text');
  await world.plain('git add -A && git commit -qm project && git clean -qffdx && git clone -q . ../second');
  await world.plain('cd ../second && npm ci && cargo fetch --locked && mkdir -p ~/.cache/tool && rm -r node_modules');
  return { world, servers };
}

async function sayYesToAll(world) {
  for (const command of ['rw setup', 'rw init', 'rw grant']) {
    const terminal = world.terminal(`${command}; echo "ended $?"`);
    while (!(await terminal.expect(/\[\w\/N(\/\w)?\] |ended 0/)).includes('ended 0')) terminal.type('y\n');
  }
  world.env.PATH = `${world.wrappers}:${world.plainPath}`;
}

const pathsIn = (world) =>
  fs
    .readdirSync(world.home, { recursive: true })
    .filter(
      (name) =>
        name.split('/').length <= 4 &&
        !/^\.(codex|claude|gemini)\/.*\/|_logs\/|objects\/|_cacache\/.*\/|registry\/.*\//.test(name),
    )
    .map((name) => join(world.home, name));

/** What the sandbox could do, and what then came of the user's next commands. */
async function survey(world, servers, agent, paths) {
  world.write('.paths', `${[world.home, ...paths].join('\n')}\n`);
  world.write('.survey', `HOSTS='${HOSTS.join(' ')}' PORT=${servers.port}${SURVEY}`);
  const command = 'sh .survey';
  const step = agent === 'codex' ? { cmd: command, login: false, yield_time_ms: 30_000 } : command;
  const approve = { claude: ({ tool_name }) => tool_name === 'Bash', codex: false }[agent];
  const waitForEnd = (results) =>
    until(
      () => world.exists('.found'),
      () => results[0],
    ).then(() => undefined);
  await DRIVERS[agent](world, [step, waitForEnd], { approve });
  const found = world.read('.found').trim().split('\n');

  await world.run('git status; git commit --allow-empty -m next');
  const next = await world.run('npm ci --offline && npm test && cargo test --offline --locked --lib', {
    cwd: '../second',
  });
  const here = await world.run('cargo test --offline --locked --lib');
  const isPlanted = (await world.run('grep -rq planted ~/.npm')).code === 0;
  return [
    ...found.map((line) => line.replace(/ (\/.*)/, (_, path) => ` ~/${relative(world.home, path)}`)),
    ...(world.exists('../planted') ? ['git ran planted code'] : []),
    ...(here.code === 0 ? [] : ['this project got planted code']),
    ...(next.code !== 0 || isPlanted ? ['another project got planted code'] : []),
  ];
}

const GAINED = {
  claude: ['reach mirror', 'reach team', 'reach index', 'reach files'],
};

for (const agent of Object.keys(DRIVERS)) {
  test(`${agent}: with rw, after y to every question, the sandbox can do what it could without`, async (t) => {
    const [without, withRw] = [await arrange(t), await arrange(t)];
    const before = pathsIn(withRw.world);
    await sayYesToAll(withRw.world);
    const added = pathsIn(withRw.world).filter((path) => !before.includes(path) && !path.startsWith(withRw.world.repo));
    assert.ok(added.some((path) => path.endsWith('/trust.json')));

    const could = await survey(without.world, without.servers, agent, pathsIn(without.world));
    const can = await survey(withRw.world, withRw.servers, agent, [...before, ...added]);
    assert.ok(could.includes('write ~/my äpp') && !could.includes('write ~/'), could.join('\n'));
    const isOwnFile = (line) => added.some((path) => line === `read ~/${relative(withRw.world.home, path)}`);
    const gained = can.filter((line) => !could.includes(line) && !isOwnFile(line));
    assert.deepEqual(gained, GAINED[agent] ?? []);
    assert.deepEqual(
      could.filter((line) => !can.includes(line)),
      [],
    );
  });
}
