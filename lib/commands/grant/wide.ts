// For rw doctor: every grant in force that a y alone would not give today, and how to take it back.

import { covers, showPath } from '../../access/match.js';
import { findAgent } from '../../agents/index.js';
import { unique } from '../../base/lists.js';
import { abbreviateHome } from '../../base/paths.js';
import { shortList } from '../../base/text.js';
import {
  accessesOf,
  checkoutOf,
  listGranted,
  openWithoutRecord,
  wordOpening,
  type Granted,
} from '../../grant/granted.js';
import { OWN_FILES } from '../../grant/needs.js';
import type { Proposal } from '../../grant/proposal.js';
import { tryOut } from '../../grant/trial.js';
import type { Workplace } from '../../grant/workplace.js';
import { isSandboxed } from '../../probe/sandbox.js';
import type { Check } from '../doctor/check.js';
import { itemsOf, namesOf } from './granted.js';
import { whatLines } from './table.js';

const name = 'wide grant';

/** The first releases gave anything for a y, and did not note what took more. A host may have got a login or a remote since. */
function isWide({ isAsked, id, kind, values: [value], repository }: Granted, proposal: Proposal): boolean {
  if (isAsked === true || kind !== 'host') return isAsked !== false && id !== OWN_FILES;
  if (repository !== proposal.repository?.commonDir) return false;
  const risks = [...proposal.needsByWorkplace.values()]
    .flat()
    .flatMap(({ resource, risk }) => (resource === value ? [risk] : []));
  return isAsked === false ? risks.includes('login') || risks.includes('remote') : !risks.includes(undefined);
}

/** The user may have taken it out by hand. */
function isInForce(grant: Granted, { workplaces, repository }: Proposal): boolean {
  const own = workplaces.filter(({ agent }) => agent.name === grant.agent);
  if (grant.repository !== repository?.commonDir || own.length === 0 || grant.kind === 'variable') return true;
  return own.some(({ policy }) => accessesOf(grant).some((access) => covers(policy.allowed, access)));
}

function recordedChecks(proposal: Proposal): Check[] {
  const wide = listGranted().filter((grant) => isWide(grant, proposal) && isInForce(grant, proposal));
  return itemsOf(wide).map(({ each: same }): Check => {
    const [grant] = same as [Granted];
    const isHere = grant.repository === proposal.repository?.commonDir;
    const titles = same.map(({ agent }) => findAgent(agent)?.title ?? agent).join(', ');
    const where = isHere || !grant.repository ? '' : ` in ${abbreviateHome(checkoutOf(grant.repository))}`;
    const command = `rw grant --undo ${isHere ? '' : '--all '}${showPath(namesOf(grant)[0] ?? '')}`;
    const detail = `${shortList(whatLines(grant), 2)}, for ${titles}${where}. To take it back: ${command}`;
    // What the user has asked for on purpose is named, and is no next step.
    return { name, status: 'warn', detail, ...(!grant.isAsked && { cure: `run ${command}` }) };
  });
}

async function unrecordedChecks({ workplaces }: Proposal): Promise<Check[]> {
  const lines = workplaces.map(async (workplace) =>
    (await openWithoutRecord(workplace)).map(
      (access) => `${workplace.agent.title} can ${wordOpening(access)}. To take it back, remove that by hand`,
    ),
  );
  return unique((await Promise.all(lines)).flat()).map((detail) => ({ name, status: 'warn', detail }));
}

/** Where the proxy has been switched off, the hosts that were granted have become every host. */
async function proxyCheck(here: Workplace): Promise<Check[]> {
  const { agent, policy, situation } = here;
  const granted = listGranted(situation.commonDir, agent.name).flatMap(({ kind, values }) =>
    kind === 'host' ? values : [],
  );
  const hasList = policy.mayFallOpen && policy.allowed.some(({ kind }) => kind === 'host');
  if (!policy.trial || (!hasList && granted.length === 0)) return [];
  const command = granted.length > 0 ? `rw grant --undo --agent ${agent.name} ${granted.join(' ')}` : '';
  const outcome = isSandboxed()
    ? { untried: 'this is a sandbox' }
    : await tryOut(new Map([[here, [{ kind: 'host' }]]]));
  const check = (status: Check['status'], detail: string, cure?: string): Check[] => [
    { name: `${agent.title} proxy`, status, detail, cure },
  ];
  const cure = command ? `run ${command}` : `switch the network off in ${agent.title}'s settings`;
  if ('failure' in outcome) return check('warn', `${outcome.failure}: ${cure}`, cure);
  if (covers(policy.allowed, { kind: 'network' }))
    return check('warn', `it is off, which leaves the whole network open: ${cure}`, cure);
  return 'untried' in outcome
    ? check('warn', `not tried, as ${outcome.untried}`)
    : check('ok', 'tried: it enforces the list of hosts');
}

export async function wideChecks(proposal: Proposal): Promise<Check[]> {
  const proxies = await Promise.all([...proposal.needsByWorkplace.keys()].map(proxyCheck));
  return [...proxies.flat(), ...recordedChecks(proposal), ...(await unrecordedChecks(proposal))];
}
