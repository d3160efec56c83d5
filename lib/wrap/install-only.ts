// rw grant allows a registry for installing. If the user logs in there later, a publish must still wait for their yes.

import { runningAgent } from '../agents/index.js';
import { AS_THE_CALLER } from '../gate/unguarded.js';
import { findRepository } from '../git/repository.js';
import type { Call } from '../operations/types.js';
import { isHomeReadOnly } from '../probe/files.js';
import type { Tool } from '../tools/types.js';
import { hostsForInstalling } from '../user/set-up.js';

/** Why a command that would change a registry is held back, if it is. */
export async function whyNotOpenFor(call: Call, tool: Tool): Promise<string | undefined> {
  const opened = hostsForInstalling(findRepository()?.commonDir ?? '', runningAgent()?.name ?? '');
  if (opened.length === 0 || !isHomeReadOnly()) return undefined;
  const { registries = [] } = (await tool.requirements?.(call, AS_THE_CALLER)) ?? {};
  const host = registries.find((one) => opened.includes(one.host))?.host;
  return host && `the user has opened ${host} to this sandbox for installing, and a change there takes their yes.`;
}
