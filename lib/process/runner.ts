import { applyEdits, type Additions, type Ending, type Launch } from './launch.js';
import { watch } from './watch.js';

/** How a tool's output is read. */
export interface Watching {
  /** Git's errors are all on stderr, so its stdout need not be touched. */
  streams: 'stderr' | 'both';
  /** Read the output through a pipe even where it was bound for a terminal or a file. */
  alwaysPipe?: boolean;
  observe(chunk: Buffer, stream: number): void;
}

export interface Watched extends Ending {
  /** Whether its stderr could be read. */
  wasRead: boolean;
  /** The error code, if the tool could not be started. */
  startError?: string;
}

/** A way to have the real tool run, once. */
export interface Runner {
  /** It has started already, so it is too late to add anything or to hold it back. */
  hasStarted: boolean;
  /** With `onlyIfReadable` there is no point in staying where its output cannot be read, and this may never return. */
  run(additions: Additions | undefined, watching: Watching | undefined, onlyIfReadable: boolean): Promise<Watched>;
}

/** Runs the tool as a child of this process. */
export function asChild({ args, env, ...rest }: Launch): Runner {
  return {
    hasStarted: false,
    run: (additions, watching) =>
      watch({ ...rest, args: applyEdits(args, additions), env: { ...env, ...additions?.env } }, watching),
  };
}
