import { invokedRepository, parseInvocation } from '../git/invocation.js';
import { hasQueueFiles } from '../queue/places.js';
import type { Call, Ending } from './launch.js';
import { watch } from './watch.js';

const KEPT_OUTPUT = 2 ** 18;
const UNRECORDED =
  /could not (lock|write) config file|unable to write upstream|update_ref failed for ref 'refs\/remotes/;

/** The path of every push. One that succeeds with nothing queued loads nothing beyond this file's imports. */
export async function wrapPush({ launch, maybeSandboxed }: Call): Promise<Ending> {
  let text = '';
  const observe = (chunk: Buffer): void => void (text = (text + chunk.toString()).slice(-KEPT_OUTPUT));
  const ending = await watch(launch, { streams: 'stderr', readTerminal: maybeSandboxed, observe });
  if (ending.signal) return ending;
  try {
    const invocation = parseInvocation(launch.args);
    const repository = invokedRepository(invocation);
    const isUnrecorded = UNRECORDED.test(text) && !text.includes('failed to push some refs');
    const hasLanded = ending.code === 0 || isUnrecorded;
    if (!repository || (hasLanded && !isUnrecorded && !hasQueueFiles(repository))) return ending;
    const { afterPush } = await import('./after-push.js');
    return await afterPush({
      launch,
      invocation,
      repository,
      ending,
      hasLanded,
      output: ending.wasRead ? text : undefined,
    });
  } catch {
    // Git has run and has spoken. No fault of rw's may change how it ended.
    return ending;
  }
}
