// What rw does before and after a watched command: if a sandbox stopped it, queue it or explain it.

import { debug, swallow } from '../base/debug.js';
import { EXIT } from '../base/errors.js';
import { capitalized } from '../base/text.js';
import { deferHint } from '../diagnose/defer.js';
import { thisMachine } from '../diagnose/machine.js';
import { Scanner } from '../diagnose/scanner.js';
import type { Finding, Scanned } from '../diagnose/types.js';
import { fetchKind, type FetchEntry } from '../fetch/request.js';
import { noteUnfinishedLine, say } from '../gate/show.js';
import { parseInvocation } from '../git/invocation.js';
import { OPERATIONS } from '../operations/index.js';
import type { Blocked, Call, Capture, Ended, Queueable } from '../operations/types.js';
import { hasFailed, type Additions, type Ending } from '../process/launch.js';
import type { Watched } from '../process/runner.js';
import { findKnownTool } from '../tools/index.js';
import type { Tool } from '../tools/types.js';

export interface CallPlan {
  additions: Additions | undefined;
  /** The command's registries that a probe has found cut off. */
  cutOff: Finding[];
  /** Whether there may be something to say even if its output cannot be read. */
  mattersUnread: boolean;
}

function isFetch({ tool, args }: Call): boolean {
  const { verb, args: rest } = parseInvocation(args);
  return (
    tool === 'git' &&
    (verb === 'fetch' || verb === 'pull' || (/^(remote|submodule)$/.test(verb) && rest.includes('update')))
  );
}

const FETCH_REQUEST: Queueable<FetchEntry> = {
  ...fetchKind,
  words: { notDone: 'NOT fetched', now: 'for this command' },
  capture: (call) => (isFetch(call) ? import('./fetch.js') : undefined),
};

async function findCapture(call: Call): Promise<[Queueable, Capture] | []> {
  for (const operation of [...OPERATIONS, FETCH_REQUEST] as Queueable[]) {
    const capture = await operation.capture?.(call)?.catch(swallow);
    if (capture) return [operation, capture];
  }
  return [];
}

async function queue(operation: Queueable, blocked: Blocked): Promise<Ending | undefined> {
  return (await import('./queued.js')).queueBlocked(operation, blocked);
}

/** Gives an ending where the command is held back, and does not run at all. */
export async function beforeTool(call: Call): Promise<CallPlan | Ending> {
  const tool = findKnownTool(call.tool);
  const direct = call.env.CODEX_NETWORK_PROXY_ACTIVE
    ? await import('./past-proxy.js').then(({ pastProxy }) => pastProxy(call, tool)).catch(swallow)
    : undefined;
  Object.assign(call.env, direct);
  const [operation, capture] = await findCapture(call);
  const notOpen = tool?.changesRegistry?.(call)
    ? await import('./install-only.js').then(({ whyNotOpenFor }) => whyNotOpenFor(call, tool)).catch(swallow)
    : undefined;
  const heldBack = await capture?.before?.(call, notOpen).catch(swallow);
  if (operation && heldBack)
    return (await queue(operation, heldBack).catch(swallow)) ?? { code: EXIT.failed, signal: null };
  if (notOpen) {
    say(notOpen, `NOT run. ${capitalized(deferHint(call) ?? 'ask the user to run it.')}`);
    return { code: EXIT.failed, signal: null };
  }

  const preflight =
    tool?.requirements && tool.needsNetwork?.(call)
      ? await import('./registries.js').then(({ probeRegistries }) => probeRegistries(call, tool)).catch(swallow)
      : undefined;
  const guard =
    call.tool === 'git'
      ? await import('./git-guards.js').then(({ guardGit }) => guardGit(call)).catch(swallow)
      : undefined;
  const cutOff = preflight?.cutOff ?? [];
  const mattersUnread = Boolean(capture) || cutOff.length > 0 || (call.maybeSandboxed && tool?.guesses !== undefined);
  const additions = guard ?? preflight?.additions;
  return { additions: { ...additions, env: { ...direct, ...additions?.env } }, cutOff, mattersUnread };
}

function scan(copy: Iterable<Buffer>): Scanned {
  const scanner = new Scanner(thisMachine());
  let lastByte = 0x0a;
  for (const chunk of copy) {
    scanner.write(chunk);
    lastByte = chunk.at(-1) ?? lastByte;
  }
  if (lastByte !== 0x0a) noteUnfinishedLine();
  return scanner.finish();
}

/** npm may trip over its read-only cache before it gets to the registry, and then both stand in the way. */
function neededRegistry(tool: Tool | undefined, { suspicions, tail }: Scanned): boolean {
  return (
    !tool?.scriptFailure?.test(tail) &&
    (suspicions.some(({ capability }) => capability === 'network' || capability === 'write') ||
      Boolean(tool?.cacheMiss?.test(tail)))
  );
}

/** Gives the ending that the caller will see. */
export async function afterTool(
  call: Call,
  ending: Watched,
  copy: Iterable<Buffer>,
  probed: Finding[] = [],
): Promise<Ending> {
  debug(`${call.tool} ended with ${ending.code}`);
  try {
    const tool = findKnownTool(call.tool);
    const [operation, capture] = await findCapture(call);
    const writesFiles = call.tool === 'git' && call.maybeSandboxed && !call.isPush;
    if (ending.code === 0 && !capture && !writesFiles) return ending;
    const output = scan(copy);
    if (writesFiles && (await import('./advise.js')).adviseOnStaleFiles(call, output, ending.code)) return ending;
    const read: Ended = { ...ending, output, cutOff: hasFailed(ending) && neededRegistry(tool, output) ? probed : [] };
    const isUnreadFailure = hasFailed(ending) && !ending.wasRead && !call.isPush;
    const ended = isUnreadFailure ? await (await import('./unread.js')).withProbes(call, tool, read, probed) : read;
    const blocked = await capture?.after(call, ended).catch(swallow);
    if (operation && typeof blocked === 'object') return (await queue(operation, blocked)) ?? ending;
    const isSuspect = ended.output.suspicions.length + ended.cutOff.length > 0 || call.maybeSandboxed;
    if (!blocked && hasFailed(ending) && isSuspect) await (await import('./advise.js')).adviseOn(call, tool, ended);
  } catch (error) {
    // The tool has already run. An error in rw must not change its exit status.
    swallow(error);
  }
  return ending;
}
