import { debug, swallow } from '../base/debug.js';
import { EXIT } from '../base/errors.js';
import { thisMachine } from '../diagnose/machine.js';
import { Scanner } from '../diagnose/scanner.js';
import type { Scanned } from '../diagnose/types.js';
import { noteUnfinishedLine } from '../gate/show.js';
import { OPERATIONS } from '../operations/index.js';
import type { Blocked, Call, Capture, Operation } from '../operations/types.js';
import { hasFailed, type Ending } from '../process/launch.js';
import type { Runner, Watched, Watching } from '../process/runner.js';
import { findKnownTool } from '../tools/index.js';
import type { Tool } from '../tools/types.js';

async function findCapture(call: Call): Promise<[Operation, Capture] | []> {
  for (const operation of OPERATIONS) {
    const capture = await operation.capture?.(call);
    if (capture) return [operation, capture];
  }
  return [];
}

/** npm may trip over its read-only cache before it gets to the registry, and then both stand in the way. */
function neededRegistry(tool: Tool | undefined, { suspicions, tail }: Scanned): boolean {
  return (
    !tool?.scriptFailure?.test(tail) &&
    suspicions.some(({ capability }) => capability === 'network' || capability === 'write')
  );
}

async function queue(operation: Operation, blocked: Blocked): Promise<Ending | undefined> {
  return (await import('./queued.js')).queueBlocked(operation, blocked);
}

/** The path of every watched command: run it, and if a sandbox stopped it, queue it or explain it. */
export async function handle(call: Call, runner: Runner): Promise<Ending & Partial<Watched>> {
  const tool = findKnownTool(call.tool);
  const [operation, capture] = (await findCapture(call).catch(swallow)) ?? [];
  const heldBack = runner.hasStarted ? undefined : await capture?.before?.(call).catch(swallow);
  if (operation && heldBack)
    return (await queue(operation, heldBack).catch(swallow)) ?? { code: EXIT.failed, signal: null };

  const preflight =
    tool?.requirements && tool.needsNetwork?.(call)
      ? await import('./registries.js').then(({ probeRegistries }) => probeRegistries(call, tool)).catch(swallow)
      : undefined;
  const guard =
    call.tool === 'git' && !runner.hasStarted
      ? await import('./git-guards.js').then(({ guardGit }) => guardGit(call)).catch(swallow)
      : undefined;
  let lastByte: number | undefined;
  const scanner = new Scanner(thisMachine());
  const watching: Watching = {
    streams: tool?.speaksOnStderr ? 'stderr' : 'both',

    observe(chunk, stream) {
      scanner.write(chunk, stream);
      if (stream === 2) lastByte = chunk.at(-1);
    },
  };
  const guesses = call.maybeSandboxed ? (tool?.guesses?.(call) ?? []) : [];
  const onlyIfReadable = !capture && !preflight?.cutOff.length && guesses.length === 0;
  // Outside a sandbox a probe tells all about a push, and git keeps its own stderr.
  const ending = await runner.run(
    guard ?? preflight?.additions,
    call.isPush && !call.maybeSandboxed ? undefined : watching,
    onlyIfReadable,
  );
  debug(`${call.tool} ended with ${ending.signal ?? ending.code}`);
  if (ending.signal || (ending.code === 0 && !capture)) return ending;
  try {
    if (lastByte !== undefined && lastByte !== 0x0a) noteUnfinishedLine();
    const output = scanner.finish();
    if (!ending.wasRead) output.suspicions = guesses.map((capability) => ({ capability, resource: null }));
    const cutOff =
      hasFailed(ending) && (!ending.wasRead || neededRegistry(tool, output)) ? (preflight?.cutOff ?? []) : [];
    const ended = { ...ending, output, cutOff };
    const blocked = await capture?.after(call, ended).catch(swallow);
    if (operation && typeof blocked === 'object') return (await queue(operation, blocked)) ?? ending;
    if (!blocked && hasFailed(ending) && (output.suspicions.length + cutOff.length > 0 || call.maybeSandboxed)) {
      await (await import('./advise.js')).adviseOn(call, tool, ended);
    }
  } catch (error) {
    // The tool has run and has spoken. No fault of rw's may change how it ended.
    swallow(error);
  }
  return ending;
}
