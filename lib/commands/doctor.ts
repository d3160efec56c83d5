import { findAgent } from '../agents/index.js';
import { print, printJson } from '../base/output.js';
import { table } from '../base/text.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { findRepository } from '../git/repository.js';
import { detectSandbox } from '../probe/sandbox.js';
import { accessChecks } from './doctor/access.js';
import { installChecks } from './doctor/install.js';
import { makeSpinner } from './shared/terminal.js';

const LABELS = { ok: 'ok', blocked: 'BLOCKED', warn: 'WARNING' };

export async function doctor(options: { json?: boolean }): Promise<void> {
  const repository = findRepository();
  const here = repository && { repository, config: await readWorkspaceConfig(repository) };
  const spinner = await makeSpinner();
  spinner.show('probing');
  const [sandbox, access, install] = await Promise.all([
    detectSandbox(),
    accessChecks(here),
    installChecks(here),
  ]).finally(spinner.clear);
  const checks = [...access, ...install];
  if (options.json) return printJson({ sandbox, checks });
  print([
    `Sandbox: ${sandbox === null ? 'none found' : (findAgent(sandbox)?.title ?? 'yes, of an unknown kind')}`,
    '',
    ...table(checks.map(({ name, status, detail }) => [name, LABELS[status], detail])),
  ]);
}
