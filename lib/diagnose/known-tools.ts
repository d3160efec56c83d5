import { runNow } from '../gate/run.js';
import { TOOLS } from '../tools/index.js';
import { urlIn } from './extract.js';
import type { Scanned, Suspicion } from './types.js';

/** What a tool's own configuration says, from a copy of it that the workspace did not supply. */
function askOutside(...argv: string[]): string {
  return runNow(argv, { env: { ...process.env, npm_config_update_notifier: 'false' }, timeoutMs: 1500 }).stdout;
}

/** Fills in what the output leaves out and the tool that wrote it is known by: its registry, and how its cache is moved. */
export function withKnownTools({ suspicions, tail }: Scanned, project: string): Suspicion[] {
  return suspicions.map((suspicion) => {
    if (suspicion.capability === 'write' && suspicion.resource === null) {
      const cure = TOOLS.find(({ cacheFailure }) => cacheFailure?.test(tail))?.caches?.[0]?.cure;
      return cure ? { ...suspicion, detail: 'cache', cure } : suspicion;
    }
    const tool =
      suspicion.capability === 'network' ? TOOLS.find(({ registry }) => registry?.failure.test(tail)) : undefined;
    const url = suspicion.resource === null && tool?.registry?.find?.(tail, project, askOutside);
    return { ...suspicion, ...urlIn(url || '') };
  });
}
