import { findAgent } from '../agents/index.js';
import type { SandboxName } from '../agents/needs.js';
import { table } from '../base/text.js';
import { print, printJson } from '../gate/show.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { findRepository, type Repository } from '../git/repository.js';
import { KINDS } from '../operations/index.js';
import { detectSandbox } from '../probe/sandbox.js';
import { renewCopies } from '../queue/departed.js';
import { hasQueueFiles } from '../queue/places.js';
import { packageVersion } from '../user/version.js';
import { accessChecks } from './doctor/access.js';
import { agentChecks } from './doctor/agents.js';
import type { Check, CurrentRepository } from './doctor/check.js';
import { installChecks, isHomeHidden } from './doctor/install.js';
import { grantChecks } from './grant/offers.js';
import { makeSpinner } from './shared/terminal.js';

const LABELS = { ok: 'ok', blocked: 'BLOCKED', warn: 'WARNING', 'not-tried': 'not tried' };

function nextStep(checks: readonly Check[], repository: Repository | undefined): string {
  const cure = (checks.find((one) => one.cure && one.status === 'blocked') ?? checks.find((one) => one.cure))?.cure;
  if (cure) return cure;
  if (!repository) return 'run rw doctor in a repository, to check that too';
  return hasQueueFiles(repository) ? 'run rw status, as something is queued' : 'nothing, as rw is ready';
}

async function queueChecks(repository: Repository | undefined): Promise<Check[]> {
  if (!repository || !hasQueueFiles(repository)) return [];
  await renewCopies(repository, KINDS);
  return [{ name: 'queue', status: 'ok', detail: 'readable, and not empty: see rw status' }];
}

async function examine(here: CurrentRepository | undefined): Promise<{ sandbox: SandboxName | null; checks: Check[] }> {
  // The probes have deadlines, so nothing else may keep this process busy meanwhile.
  const [sandbox, access] = await Promise.all([detectSandbox(), accessChecks(here)]);
  const ofAgents = isHomeHidden() ? [] : [agentChecks(), grantChecks(here?.repository)];
  const others = await Promise.all([installChecks(here), queueChecks(here?.repository), ...ofAgents]);
  return { sandbox, checks: [...access, ...others.flat()] };
}

export async function doctor(options: { json?: boolean }): Promise<void> {
  const repository = findRepository();
  const here = repository && { repository, config: await readWorkspaceConfig(repository) };
  const spinner = await makeSpinner();
  spinner.show('probing');
  const { sandbox, checks } = await examine(here).finally(spinner.clear);
  const next = nextStep(checks, repository);
  if (options.json)
    return printJson({
      version: packageVersion(),
      sandbox,
      checks: checks.map((check) => ({ ...check, cure: undefined })),
      next,
    });
  print([
    `rw-flush ${packageVersion()}, Node ${process.versions.node}, ${process.platform}`,
    `Sandbox: ${sandbox === null ? 'none found' : (findAgent(sandbox)?.title ?? 'yes, of an unknown kind')}`,
    '',
    ...table(checks.map(({ name, status, detail }) => [name, LABELS[status], detail])),
    '',
    `Next: ${next}.`,
  ]);
}
