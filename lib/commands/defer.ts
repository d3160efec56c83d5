import { isDeepStrictEqual } from 'node:util';
import { EXIT, UserError } from '../base/errors.js';
import { say } from '../base/output.js';
import { redact } from '../base/text.js';
import { requireRepository } from '../git/repository.js';
import { readQueue } from '../queue/read.js';
import { enqueue } from '../queue/write.js';
import { endAsQueued, NEEDS_A_YES, queuedLine } from '../wrap/queued.js';

export async function defer(argv: string[]): Promise<void> {
  const [program = ''] = argv;
  if (/^(-|$|\w+=)/.test(program) || (argv.length === 1 && /\s/.test(program) && !program.includes('/'))) {
    throw new UserError(
      'give a program and its arguments as separate words: no shell and no environment is kept.',
      EXIT.usage,
    );
  }
  if (argv.some((word) => redact(word) !== word)) {
    throw new UserError(
      'an argument holds a URL with a credential, which rw does not store. Leave it out.',
      EXIT.usage,
    );
  }
  const repository = requireRepository('The queue lives in one, so change into it first.');
  const request = { kind: 'command', argv, cwd: process.cwd() } as const;
  // Straight after itself a command is a retry, and one entry. After anything else it is a new step.
  const { items } = await readQueue(repository);
  const last = items.findLast(({ entry }) => entry.worktree === repository.worktree)?.entry;
  const isRetry = last?.kind === 'command' && last.cwd === request.cwd && isDeepStrictEqual(last.argv, argv);
  const entry = isRetry ? last : enqueue(repository, request, { salt: `${last?.id} ${Date.now()}` });
  say(`NOT run. ${queuedLine([entry])} ${NEEDS_A_YES}`);
  process.exitCode = endAsQueued(repository).code ?? EXIT.queued;
}
