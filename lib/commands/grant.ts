import { resolve } from 'node:path';
import { narrowest } from '../access/narrowest.js';
import type { Risk } from '../access/risks.js';
import type { Choices } from '../access/types.js';
import { requireAgent } from '../agents/index.js';
import { EXIT, UserError } from '../base/errors.js';
import { abbreviateHome, expandHome } from '../base/paths.js';
import { findRepository, isVouched, requireRepository } from '../git/repository.js';
import type { GrantNeed } from '../grant/needs.js';
import { hasAnything, hasOnlyNamelessDenials, propose, type Request } from '../grant/proposal.js';
import { list, undo } from './grant/granted.js';
import { ask, type QuestionOptions } from './grant/question.js';
import { makeSpinner, requireWritableHome } from './shared/terminal.js';

interface Options extends QuestionOptions, Choices {
  agent?: string;
  git?: boolean;
  wholeNetwork?: boolean;
  sharedCaches?: boolean;
  read?: string[];
  list?: boolean;
  json?: boolean;
  undo?: boolean;
  all?: boolean;
}

const FOR_A_NEW_GRANT = ['choose', 'git', 'wholeNetwork', 'hostsOnly', 'sharedCaches', 'read', 'everyProject'] as const;
const ASKED_FOR = { why: 'you asked for it', isAsked: true };

function refuse(message: string): never {
  throw new UserError(message, EXIT.usage);
}

function checkUsage(items: readonly string[], options: Options): void {
  const misplaced = FOR_A_NEW_GRANT.find((name) => options[name])
    ?.replace(/[A-Z]/, '-$&')
    .toLowerCase();
  if (items.length > 0 && options.list) refuse('--list takes no items.');
  if (options.json && !options.list) refuse('--json goes with --list.');
  if (options.all && !options.list && !options.undo) refuse('--all goes with --list or --undo.');
  if (options.list && options.undo) refuse('give either --list or --undo.');
  if (options.wholeNetwork && options.hostsOnly) refuse('give either --whole-network or --hosts-only.');
  if ((options.list ?? options.undo) && misplaced)
    refuse(
      `--${misplaced} is for a new grant, and goes with neither --list nor --undo. rw grant --list has the names.`,
    );
}

const folderGrantNeed = (capability: 'read' | 'write', path: string): GrantNeed => ({
  ...{ capability, resource: resolve(expandHome(path)), isFolder: true },
  ...ASKED_FOR,
});

function grantNeedFor(word: string): GrantNeed {
  if (word === 'network') refuse('for the whole network, give --whole-network.');
  if (/^\.?git\/?$/.test(word)) refuse('for .git, give --git.');
  if (word === 'ports') return { capability: 'listen', resource: null, ...ASKED_FOR };
  if (word === 'project') return { capability: 'write', resource: null, detail: 'read-only', ...ASKED_FOR };
  if (/^[.~/]/.test(word)) return folderGrantNeed('write', word);
  const grantNeed: GrantNeed = { capability: 'network', resource: word, risk: 'host', ...ASKED_FOR };
  if (typeof narrowest(grantNeed, []) === 'string')
    refuse(`"${word}" is no single host, such as a.example.test, and no folder, which starts with /, ~ or ./`);
  return grantNeed;
}

function requestOf(items: readonly string[], options: Options): Request {
  const { git, wholeNetwork, sharedCaches, hostsOnly, everyProject, read = [] } = options;
  const given: Partial<Record<Risk, boolean>> = { git, network: wholeNetwork, 'shared-cache': sharedCaches };
  const network: GrantNeed[] = wholeNetwork ? [{ capability: 'network', resource: null, ...ASKED_FOR }] : [];
  return {
    ...{ hostsOnly, everyProject },
    risks: (Object.keys(given) as Risk[]).filter((risk) => given[risk]),
    named: [...network, ...items.map(grantNeedFor), ...read.map((path) => folderGrantNeed('read', path))],
  };
}

export async function grant(items: string[], options: Options): Promise<void> {
  checkUsage(items, options);
  const agent = options.agent === undefined ? undefined : requireAgent(options.agent);
  const repository = findRepository();
  if (repository && !options.all && !isVouched(repository))
    throw new UserError(
      `this folder's .git points at ${abbreviateHome(repository.commonDir)}, which does not know it. If this is a worktree that you have moved, run git worktree repair first.`,
    );
  if (options.list ?? options.undo) {
    const commonDir = options.all ? undefined : requireRepository('Change into one, or add --all.').commonDir;
    if (options.list) return list(commonDir, agent, options.json ?? false);
    if (!options.dryRun) requireWritableHome('rw grant --undo');
    return undo(commonDir, agent, items, options.dryRun ?? false);
  }
  const request = { ...requestOf(items, options), agent };
  const spinner = await makeSpinner();
  spinner.show('reading the project');
  const proposal = await propose(repository, request).finally(spinner.clear);
  if (!hasAnything(proposal) && hasOnlyNamelessDenials(requireRepository()) && !agent)
    refuse('the recorded denials do not say whose sandbox it was. Name the agent with --agent.');
  await ask(proposal, options);
}
