import { attempt } from '../base/errors.js';
import { Scanner } from '../diagnose/scanner.js';
import { invokedRepository, parseInvocation } from '../git/invocation.js';
import { findRepository } from '../git/repository.js';
import { classifyPackageCommand } from '../npm/verbs.js';
import { hasFailed, type Call, type Ending } from './launch.js';
import { watch, type Watched } from './watch.js';

/** Runs a command once, and explains its failure if a sandbox caused it. Nothing here is queued or run again. */
export async function runAndExplain(call: Call): Promise<Watched> {
  const { tool, launch, maybeSandboxed } = call;
  const scanner = new Scanner();
  const ending = await watch(launch, {
    streams: tool === 'git' ? 'stderr' : 'both',
    readTerminal: maybeSandboxed,
    observe: (chunk, stream) => scanner.write(chunk, stream),
  });
  const suspicions = hasFailed(ending) ? scanner.finish() : [];
  if (suspicions.length === 0) return ending;
  try {
    const { adviseOn, deferHint } = module.require('./report.js') as typeof import('./report.js');
    await adviseOn(suspicions, {
      repository: tool === 'git' ? invokedRepository(parseInvocation(launch.args)) : findRepository(),
      alreadySaid: scanner.advice,
      afterword: tool === 'gh' ? deferHint(call) : undefined,
    });
  } catch {
    // The tool has run and has spoken. No fault of rw's may change how it ended.
  }
  return ending;
}

export async function wrapTool(call: Call): Promise<Ending> {
  const kind = classifyPackageCommand(call.tool, call.launch.args);
  const packages = kind && attempt(() => module.require('./packages.js') as typeof import('./packages.js'));
  return kind && packages ? packages.wrapPackageCommand(call, kind) : runAndExplain(call);
}
