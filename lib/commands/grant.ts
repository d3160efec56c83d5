import { requireAgent } from '../agents/index.js';
import { EXIT, UserError } from '../base/errors.js';
import { findRepository, requireRepository } from '../git/repository.js';
import { hasAnything, hasOnlyNamelessDenials, propose } from '../grant/proposal.js';
import { listGranted } from '../grant/undo.js';
import { list, undo } from './grant/granted.js';
import { ask, type Manner } from './grant/question.js';
import { makeSpinner, requireWritableHome } from './shared/terminal.js';

interface Options extends Manner {
  agent?: string;
  hostsOnly?: boolean;
  list?: boolean;
  json?: boolean;
  undo?: boolean;
  all?: boolean;
}

function checkUsage(items: readonly string[], options: Options): void {
  const refuse = (message: string): never => {
    throw new UserError(message, EXIT.usage);
  };
  if (items.length > 0 && !options.undo)
    refuse('only --undo takes items. To pick among what is proposed, run rw grant --choose.');
  if (options.json && !options.list) refuse('--json goes with --list.');
  if (options.all && !options.list && !options.undo) refuse('--all goes with --list or --undo.');
  if (options.list && options.undo) refuse('give either --list or --undo.');
  if ((options.list ?? options.undo) && (options.choose ?? options.hostsOnly))
    refuse('--choose and --hosts-only are for a new grant, and go with neither --list nor --undo.');
}

export async function grant(items: string[], options: Options): Promise<void> {
  checkUsage(items, options);
  const agent = options.agent === undefined ? undefined : requireAgent(options.agent);
  if (options.list ?? options.undo) {
    const commonDir = options.all ? undefined : requireRepository('Change into one, or add --all.').commonDir;
    const granted = listGranted(commonDir, agent?.name);
    if (options.list) return list(granted, commonDir, options.json ?? false);
    if (!options.dryRun) requireWritableHome('rw grant --undo');
    return undo(granted, items, { isDryRun: options.dryRun ?? false, isForEveryAgent: !agent });
  }
  const repository = findRepository();
  const spinner = await makeSpinner();
  spinner.show('reading the project');
  const proposal = await propose(repository, { agent, hostsOnly: options.hostsOnly }).finally(spinner.clear);
  if (!hasAnything(proposal)) {
    if (hasOnlyNamelessDenials(requireRepository()) && !agent)
      throw new UserError(
        'the recorded denials do not say whose sandbox it was. Name the agent with --agent.',
        EXIT.usage,
      );
  }
  await ask(proposal, options);
}
