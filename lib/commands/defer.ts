import { isDeepStrictEqual } from 'node:util';
import { EXIT, UserError } from '../base/errors.js';
import { redact } from '../base/text.js';
import { isRequest } from '../fetch/request.js';
import { say } from '../gate/show.js';
import { requireRepository } from '../git/repository.js';
import { readCheckout } from '../operations/checkout.js';
import { commandKind } from '../operations/command/entry.js';
import { commandOperation } from '../operations/command/index.js';
import { KINDS, operationOf } from '../operations/index.js';
import { readQueue } from '../queue/read.js';
import { enqueue } from '../queue/write.js';
import { describeQueued, endAsQueued } from '../wrap/queued.js';
import { requireUtf8 } from './shared/terminal.js';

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
  requireUtf8(argv, 'Put the command in a script, and defer that.');
  const repository = requireRepository('The queue lives in one, so change into it first.');
  const draft = { kind: 'command', argv, cwd: process.cwd(), checkout: await readCheckout(repository) } as const;
  // The same command twice in a row is a retry, and stays one entry. After another entry it is queued again.
  const { entries } = await readQueue(repository, KINDS);
  const last = entries.findLast((one) => one.worktree === repository.worktree && !isRequest(one));
  const isRetry = last && isDeepStrictEqual(operationOf(last).identity(last), commandKind.identity(draft));
  const entry = isRetry
    ? last
    : enqueue(repository, commandKind, draft, { salt: `${last?.id} ${Date.now()}`, after: entries });
  say(...(await describeQueued(repository, commandOperation, [entry])).lines);
  process.exitCode = endAsQueued(repository).code ?? EXIT.queued;
}
