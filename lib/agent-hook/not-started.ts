// A sandbox that does not start fails every command. Only the person can mend that, and running all else outside is no cure.

import type { CommandEvent, HookEvents } from '../agents/events.js';
import type { Agent } from '../agents/types.js';
import { linesOf } from '../base/text.js';
import { CommandLine } from '../diagnose/command.js';
import { sandboxTitle } from '../diagnose/describe.js';
import { NOT_STARTED } from '../diagnose/rules/not-started.js';
import { startFault } from '../diagnose/start-fault.js';
import { runNow } from '../gate/run.js';
import { printable } from '../gate/show.js';
import { notify } from '../user/notify.js';
import { isFirstTime } from '../user/said.js';

const OWN_SANDBOX = /^(bwrap|flatpak|sandbox-exec|codex|claude|srt|opam)$/;
const FIRST_LINES = 2;

/** `forPerson` is there once in a session. */
export function whyNotStarted(
  agent: Agent,
  events: HookEvents,
  event: CommandEvent,
  session: string,
): { forModel: string; forPerson?: string } | undefined {
  const line = new CommandLine(event.command ?? '', event.cwd);
  const said = linesOf(event.output).filter((one) => !/^(Exit code \d|WARNING: )/i.test(one));
  const isFirstWord = said.slice(0, FIRST_LINES).some((one) => NOT_STARTED.test(one) && line.isOwn(one));
  if (!isFirstWord || event.hasFailed === false || line.programs.some((name) => OWN_SANDBOX.test(name)))
    return undefined;
  const { cause, repair } = startFault(said.slice(0, 3).join(' '));
  // Where bwrap works from here, it was a program in the sandbox that could not start it again.
  const bwrapWorks = (): boolean =>
    runNow(['bwrap', '--unshare-user', '--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).ok;
  if (/^bwrap: .*(namespace|uid map|RTM_NEW)/.test(said[0] ?? '') && bwrapWorks()) return undefined;
  const fault = `${sandboxTitle(agent.name)} cannot start, as ${cause}.`;
  const forModel = `${fault} The command did not run, and no other will. Stop, and tell the user. Do not run commands outside the sandbox instead.`;
  if (!isFirstTime(`not started ${session} ${cause}`)) return { forModel };
  const forPerson = `${fault} To repair it, ${repair}`;
  if (!events.tellPerson) notify(printable(forPerson));
  return { forModel: `${forModel} The user can ${repair}`, forPerson };
}
