// Cursor's editor cannot run here. These are the events that its SDK was seen to send, in their order and with their fields.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';

/** One conversation with the hooks that `rw agents cursor` has installed. `only` leaves out the other events. */
export function cursorSession(world, { only, asHereDocument } = {}) {
  const { hooks } = JSON.parse(world.read('.cursor/hooks.json'));
  const conversation_id = randomUUID();

  async function fire(name, fields) {
    if (!hooks[name] || (only && !only.includes(name))) return undefined;
    const input = JSON.stringify({ hook_event_name: name, conversation_id, workspace_roots: [world.repo], ...fields });
    const { command } = hooks[name][0];
    const { stdout, stderr } = await (asHereDocument
      ? world.expectExit(0, ['bash', '-c', `${command} <<'EVENT'\n${input}\nEVENT`])
      : world.expectExit(0, command, { input }));
    assert.equal(stderr, '');
    return stdout ? JSON.parse(stdout) : undefined;
  }

  const callOf = (command, tool_use_id) => ({
    tool_use_id,
    tool_name: 'Shell',
    cwd: world.repo,
    tool_input: { command, cwd: world.repo, timeout: 30_000 },
  });

  /** The agent asks for a command. Resolves to the call's id. */
  async function ask(command) {
    const id = randomUUID();
    await fire('preToolUse', callOf(command, id));
    return id;
  }

  /** Resolves to what the model is told of a command that ended so. */
  async function report(
    command,
    output,
    { exitCode = 1, sandbox = true, tool_use_id = randomUUID(), duration = 50 } = {},
  ) {
    const call = callOf(command, tool_use_id);
    await fire('afterShellExecution', { tool_use_id, command, output, duration, sandbox });
    const answer = await (exitCode === 0
      ? fire('postToolUse', { ...call, tool_output: JSON.stringify({ output, exitCode }) })
      : fire('postToolUseFailure', { ...call, error_message: output, failure_type: 'error', is_interrupt: false }));
    return answer?.additional_context ?? '';
  }

  /** Runs the command in one of the world's sandboxes, or outside, and reports it. */
  async function run(command, { in: where = 'cursor', env } = {}) {
    const tool_use_id = await ask(command);
    const start = Date.now();
    const { all, code } = await world.run(['bash', '-c', command], { in: where, env });
    return report(command, all, {
      tool_use_id,
      exitCode: code ?? 1,
      sandbox: where !== 'outside',
      duration: Date.now() - start,
    });
  }

  return { ask, fire, report, run };
}
