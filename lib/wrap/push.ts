import { attempt } from '../base/errors.js';
import type { Invocation } from '../git/invocation.js';
import type { Repository } from '../git/repository.js';
import type { Call, Ending } from './launch.js';
import { watch } from './watch.js';

const KEPT_OUTPUT = 2 ** 18;
const UNRECORDED =
  /could not (lock|write) config file|unable to write upstream|update_ref failed for ref 'refs\/remotes/;

function locate(args: string[]): { invocation: Invocation; repository: Repository; hasQueue: boolean } | undefined {
  const { invokedRepository, parseInvocation } = module.require(
    '../git/invocation.js',
  ) as typeof import('../git/invocation.js');
  const { hasQueueFiles } = module.require('../queue/places.js') as typeof import('../queue/places.js');
  const invocation = parseInvocation(args);
  const repository = invokedRepository(invocation);
  return repository && { invocation, repository, hasQueue: hasQueueFiles(repository) };
}

/** The path of every push. Git starts first; the rest is loaded while it runs, or only once it has failed. */
export async function wrapPush({ launch, maybeSandboxed, sparePipe }: Call): Promise<Ending> {
  let text = '';
  const observe = (chunk: Buffer): void => void (text = (text + chunk.toString()).slice(-KEPT_OUTPUT));
  // Only a sandbox's denials show in git's words alone. Elsewhere a probe tells all, and git keeps its own stderr.
  const running = watch(
    launch,
    maybeSandboxed ? { streams: 'stderr', readTerminal: true, sparePipe, observe } : undefined,
  );
  const place = attempt(() => locate(launch.args));
  const ending = await running;
  const isUnrecorded = UNRECORDED.test(text) && !text.includes('failed to push some refs');
  const hasLanded = ending.code === 0 || isUnrecorded;
  if (ending.signal || !place || (hasLanded && !isUnrecorded && !place.hasQueue)) return ending;
  try {
    const { afterPush } = module.require('./after-push.js') as typeof import('./after-push.js');
    return await afterPush({ ...place, launch, ending, hasLanded, output: text });
  } catch {
    // Git has run and has spoken. No fault of rw's may change how it ended.
    return ending;
  }
}
