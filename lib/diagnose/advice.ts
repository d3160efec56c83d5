import type { Grant, Way } from '../agents/cures.js';
import { showPath } from '../agents/grants.js';
import { findAgent } from '../agents/index.js';
import type { Detail } from '../agents/needs.js';
import { unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { commandLine, shortList } from '../base/text.js';
import { exists } from '../gate/look.js';
import type { Command } from '../process/launch.js';
import { findCache } from '../tools/index.js';
import type { Diagnosis, Suspicion } from './types.js';

const ANY_CACHE = 'keep the cache in the project (most tools follow XDG_CACHE_HOME="$PWD/.cache")';

const WITHOUT_PERMISSION: Partial<Record<Detail, string>> = {
  temp: 'point TMPDIR at a folder in the project, or pass the text as an argument',
  masked: 'leave that name out of the command',
  'child-output': 'run the test file directly (node FILE), or give the child inherited stdio',
  'ssh-agent': 'an https remote needs no ssh agent',
  'no-ssh-agent': 'an https remote needs no ssh agent',
  'ignores-proxy': 'if the host is allowed, have the program use HTTPS_PROXY (Node 24: NODE_USE_ENV_PROXY=1)',
};

function fixWithoutPermission({ detail, resource, cure }: Suspicion): string | undefined {
  return (
    cure ?? (detail === 'cache' ? (findCache(resource ?? '')?.cure ?? ANY_CACHE) : detail && WITHOUT_PERMISSION[detail])
  );
}

function forGoodLines({ file, steps, changes, folders }: Grant): string[] {
  if (steps.length === 0) return [];
  const missing = unique(folders).filter((folder) => !exists(folder));
  const create = missing.length > 0 ? ` Then create ${shortList(missing.map(showPath), 3)} from outside.` : '';
  return [
    `for good, in ${abbreviateHome(file)}: ${shortList(unique(steps), 4, '; ')}.${create}${changes.length > 0 ? ' The user can run rw grant.' : ''}`,
  ];
}

const waysText = (ways: readonly Way[]): string =>
  ways
    .map(({ text, liftsEverything }) => (liftsEverything ? `${text}, which lifts the whole sandbox` : text))
    .join('; or else with ');

/** At most three lines, the narrowest fix first. `goal` starts the line about asking once. */
export async function fixLines(
  { sandbox, suspect, situation, findings }: Diagnosis,
  goal = 'for this command',
): Promise<string[]> {
  // A cache that is moved needs no permission, so it must not widen the one that the rest needs.
  const remaining = findings.filter(({ detail }) => detail !== 'cache');
  const asked = remaining.length > 0 ? remaining : findings;
  const cures = await findAgent(sandbox ?? suspect)?.cures(situation);
  const ways = cures?.once(asked) ?? [
    { text: `the sandbox's ${unique(asked.map(({ capability }) => capability)).join(' and ')} permission` },
  ];
  if (sandbox === null) return ways.length > 0 ? [`if this is a sandbox, rerun with ${waysText(ways)}.`] : [];

  const isReadOnly = findings.some(({ detail }) => detail === 'read-only');
  const free = isReadOnly ? [] : unique(findings.flatMap((finding) => fixWithoutPermission(finding) ?? []));
  const then = asked.length < findings.length ? 'then, ' : '';
  const once =
    ways.length > 0
      ? `${then}${goal}, rerun with ${waysText(ways)}${cures ? '' : ', or outside the sandbox'}.`
      : 'this session cannot ask for more for one command, so do not try: tell the user.';
  const forGood = cures ? forGoodLines(cures.forGood(findings)) : [];
  const isNarrow = ways.length > 0 && !ways.some(({ liftsEverything }) => liftsEverything);
  const cacheCure = free.length === 0 && findings.find((finding) => finding.cacheCure)?.cacheCure;
  return [
    ...(free.length > 0 ? [`without any permission: ${free.join('; ')}.`] : []),
    ...(isNarrow ? [once, ...forGood] : [...forGood, once]),
    ...(cacheCure ? [`if its cache is refused next: ${cacheCure}.`] : []),
  ];
}

export function deferHint({ tool, args }: Command): string {
  const command = commandLine([tool, ...args]);
  const isShowable = command.length <= 100 && !/token|password|secret|auth|otp/i.test(command);
  return `to leave it for the user instead: rw defer -- ${isShowable ? command : `${tool} …`}`;
}
