// The line for the user: what lifts a denial for good.

import { stepOf } from '../access/keys.js';
import { covers, inForce, showPath } from '../access/match.js';
import { narrowest } from '../access/narrowest.js';
import { wordsFor } from '../access/risks.js';
import type { Access } from '../access/types.js';
import { wordAccess } from '../access/words.js';
import type { Cures, Policy } from '../agents/cures.js';
import { agentHomes } from '../agents/index.js';
import { attempt } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { exists } from '../gate/look.js';
import { grantedCaches } from '../tools/caches/granted.js';
import { findCache } from '../tools/index.js';
import { isForSettings } from './confirm.js';
import type { Diagnosis, Finding } from './types.js';

const LINE_LIMIT = 170;

function lacksIn(policy: Policy, findings: readonly Finding[]): Access[] {
  return findings
    .map((finding) => policy.opens(narrowest(finding, agentHomes()), finding, findings))
    .filter((access) => typeof access === 'object')
    .filter((access) => !covers(inForce(policy.allowed), access));
}

function byHand(policy: Policy, lacks: readonly Access[]): string {
  const changes = policy.changesFor(lacks);
  const wide = lacks.filter(({ kind }) => kind === 'network' || kind === 'ports').map(wordAccess);
  const opens = wide.length > 0 ? ` (this opens ${unique(wide).join(' and ')})` : '';
  const missing = lacks.flatMap(({ kind, value = '' }) => (kind === 'write' && !exists(value) ? showPath(value) : []));
  const create = missing.length > 0 ? ` Then create ${shortList(unique(missing), 3)} from outside.` : '';
  const file = changes[0]?.file ?? '';
  return `for good, in ${abbreviateHome(file)}: ${unique(changes.map(stepOf)).join('; ')}${opens}.${create}`;
}

/** Alternative wordings, the longest first. */
export function lastingLines({ findings: all, situation, sandbox }: Diagnosis, cures: Cures): string[] {
  const cacheOf = ({ detail, resource }: Finding): string | undefined =>
    detail === 'cache' && situation.commonDir ? findCache(resource ?? '')?.name : undefined;
  const findings = all.filter(isForSettings).filter((finding) => !cacheOf(finding));
  const kept = attempt(() => grantedCaches(situation.commonDir ?? '', sandbox ?? '')) ?? [];
  const lacksCache = all.map(cacheOf).some((name) => name && !kept.includes(name));

  const [here, everywhere] = [cures.forGood({}), cures.forGood({ everyProject: true })];
  const isForEveryProject = lacksIn(here, findings).length === 0;
  const policy = isForEveryProject ? everywhere : here;
  const lacks = lacksIn(policy, findings);
  if (lacks.length === 0)
    return lacksCache && !policy.isByHand
      ? ['for good, the user can run rw grant, which keeps that cache in the project.']
      : [];
  const steps = byHand(policy, lacks).replace(`in ${abbreviateHome(situation.project)}/`, 'in ');
  if (policy.isByHand) return [steps, 'for good, the user can run rw grant --choose, which says what to change.'];

  const grant = ['rw grant', ...(isForEveryProject ? ['--every-project'] : [])].join(' ');
  const words = unique(lacks.map(wordsFor)).sort(
    (one, other) => Number(one.startsWith('-')) - Number(other.startsWith('-')),
  );
  const hosts = lacksIn(cures.forGood({ hostsOnly: true, everyProject: isForEveryProject }), findings);
  const isByHost = hosts.length > 0 && hosts.every(({ kind, value }) => kind === 'host' && value);
  const command =
    isByHost && lacks.some(({ kind }) => kind === 'network')
      ? `${grant} --hosts-only ${hosts.map(wordsFor).join(' ')}`
      : `${grant} ${words.join(' ')}`;
  const trust = policy.awaitsTrust ? 'trust the project in the agent, and ' : '';
  const short = `for good, ${policy.isPerWorktree ? 'in this worktree too, ' : ''}the user can ${trust}run`;
  const isPlain = !policy.awaitsTrust && !policy.isPerWorktree && !command.includes('--hosts-only');
  const lines = [...(isPlain ? [`${steps} The user can run ${command}.`] : []), `${short} ${command}.`];
  return [...lines.filter((line) => line.length <= LINE_LIMIT), `for good, the user can run ${grant} --choose.`];
}
