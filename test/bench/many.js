// Rows for a user with many repositories, or many worktrees.
import { cpSync } from 'node:fs';
import { World } from '../world/world.js';
import { alternate, atMost, ms, time } from './measure.js';

async function beside(world, prepare, few, many) {
  const other = await World.create();
  world.onClose(() => other.close());
  return [await prepare(world, few), await prepare(other, many)];
}

async function withRepositories(world, amount) {
  const file = '../.config/rw-flush/trust.json';
  const stored = JSON.parse(world.read(file));
  await world.plain('git init -q --template= ../pattern');
  for (let n = 1; n < amount; n++) {
    const worktree = world.path(`../code/${n}`);
    cpSync(world.path('../pattern'), worktree, { recursive: true });
    stored.repositories.push({ ...stored.repositories[0], worktree, commonDir: `${worktree}/.git` });
  }
  world.write(file, JSON.stringify(stored));
  await world.ok('rw setup');
  const call = { conversation_id: 'a', workspace_roots: [world.repo], cwd: world.repo, tool_name: 'Shell' };
  const output = `mkdir: cannot create directory '${world.home}/.tool': Read-only file system`;
  const hook = '~/.local/share/rw-flush/launch agent cursor <"$TMPDIR/event"';
  let calls = 0;
  return async () => {
    const ids = { conversation_id: `c${++calls}`, tool_use_id: `t${calls}` };
    const send = (event) => world.write(`${world.tmp}/event`, JSON.stringify({ ...call, ...ids, ...event }));
    send({ hook_event_name: 'afterShellExecution', command: 'make', output, sandbox: true });
    await world.ok(hook);
    send({
      hook_event_name: 'postToolUseFailure',
      tool_input: { command: 'make' },
      error_message: output,
      failure_type: 'error',
    });
    return time(world, `${hook} | grep -q 'blocks writing'`);
  };
}

export async function manyRepositories(world) {
  const [few, many] = await alternate(21, ...(await beside(world, withRepositories, 20, 2000)));
  return [
    atMost(
      "an agent's hook after a denial: 2,000 repositories against 20",
      many / few,
      1.3,
      `${ms(many)} / ${ms(few)}`,
    ),
  ];
}

async function withWorktrees(world, amount) {
  world.write('package.json', '{ "dependencies": { "dep": "1" } }');
  world.write('../.claude/settings.json', '{ "sandbox": { "enabled": true } }');
  world.write('../.codex/config.toml', `projects."${world.repo}".trust_level = "trusted"\n`);
  world.write('../.cursor/sandbox.json', '{}');
  await world.plain(
    'git add -A && git commit -qm a && for n in $(seq 2 $1); do git worktree add -q ../tree$n; done',
    `${amount}`,
  );
  await world.sayYes('rw grant --git');
  return () => time(world, 'rw grant --dry-run other.example.test');
}

export async function grantInWorktrees(world) {
  const [few, many] = await alternate(5, ...(await beside(world, withWorktrees, 10, 100)));
  return [atMost('rw grant --dry-run: 100 worktrees against 10', many / few, 10, `${ms(many)} / ${ms(few)}`)];
}
