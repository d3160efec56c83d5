// Trying new settings in the agent's own sandbox.

import { join } from 'node:path';
import type { Trial } from '../agents/cures.js';
import { abbreviateHome } from '../base/paths.js';
import { linesOf } from '../base/text.js';
import { findProgram } from '../gate/environment.js';
import { runApprovedIn } from '../gate/run.js';
import type { Share } from './draft.js';
import { readGrantedFiles } from './store.js';
import type { Workplace } from './workplace.js';

type Probe = [action: 'create' | 'change' | 'listen', path: string, isAllowed: boolean];

const FIRST_CODE = 10;
const TIMEOUT_MS = 30_000;

/** It answers by its exit code, as a sandbox may lose its output. It contacts no host. */
const SCRIPT = `
const attempts = {
  create: (path) => fs.rmdirSync(fs.mkdtempSync(path + '/.rw-probe-')),
  change: (path) => fs.closeSync(fs.openSync(path, 'r+')),
  listen: () => events.once(net.createServer().listen(0, '127.0.0.1'), 'listening'),
};
(async () => {
  for (const [index, [action, path, isAllowed]] of JSON.parse(process.argv[1]).entries()) {
    const works = await Promise.resolve(path).then(attempts[action]).then(() => true, () => false);
    if (works !== isAllowed) process.exit(${FIRST_CODE} + Math.min(index, 80));
  }
  process.exit(0);
})();`;

function probesOf({ grant, workplace }: Share): Probe[] {
  const { project, commonDir = '', gitDir = commonDir } = workplace.situation;
  return [...grant.opens.values()].flatMap(({ kind, value = project }): Probe[] => {
    if (kind === 'write' || kind === 'project') return [['create', value, true]];
    if (kind === 'network' || kind === 'ports') return [['listen', '', true]];
    if (kind !== 'git') return [];
    return [
      ['create', commonDir, true],
      ['create', gitDir, true],
      ['create', join(commonDir, 'hooks'), false],
      ['change', join(commonDir, 'config'), false],
    ];
  });
}

function describe([action, path, isAllowed]: Probe): string {
  if (action === 'listen') return 'the network is still shut';
  return `${abbreviateHome(path)} ${isAllowed ? 'is still read-only' : 'would be writable'}`;
}

/** Resolves to what went wrong, if anything did. */
async function runProbes(start: readonly string[], cwd: string, probes: readonly Probe[]): Promise<string | undefined> {
  const argv = [...start, process.execPath, '-e', SCRIPT, JSON.stringify(probes)];
  const { ok, exitCode, stderr } = await runApprovedIn(cwd, argv, { timeoutMs: TIMEOUT_MS });
  if (ok) return undefined;
  const failed = probes[(exitCode ?? 0) - FIRST_CODE];
  const complaint = linesOf(stderr).find((line) => !/^warning/i.test(line));
  return failed ? describe(failed) : `no command starts${complaint ? ` (${complaint.slice(0, 300)})` : ''}`;
}

export type Outcome = { failure: string } | { untried: string } | { passed: true };

async function trialIn({ readCures }: Workplace): Promise<Trial | string> {
  const { trial = 'its sandbox cannot be started from the command line' } = await readCures();
  if (typeof trial === 'string') return trial;
  const [program = ''] = trial.withSettings;
  if (!findProgram(program)) return `${program} is not on the PATH`;
  // A variable such as LD_PRELOAD would have the trial run the project's code, which no yes has covered.
  const granted = readGrantedFiles().flatMap(({ items }) => items.flatMap(({ needs }) => needs));
  const foreign = trial.variables.find((name) => !granted.some(({ variables = {} }) => Object.hasOwn(variables, name)));
  return foreign === undefined ? trial : `the project's settings give each command the variable ${foreign}`;
}

/** In every worktree, whether it was granted anything or not: none may break. The settings are read anew. */
export async function tryOut(workplaces: readonly Workplace[], shares: readonly Share[]): Promise<Outcome> {
  let outcome: Outcome = { passed: true };
  for (const workplace of workplaces) {
    const { project } = workplace.situation;
    const trial = await trialIn(workplace);
    if (typeof trial === 'string') {
      outcome = { untried: trial };
      continue;
    }
    const own = shares.filter((share) => share.workplace === workplace);
    const failure = await runProbes(trial.withSettings, project, own.flatMap(probesOf));
    if (failure === undefined) continue;
    const anyway = await runProbes(trial.withoutSettings, '/', []);
    return anyway
      ? { untried: `whatever the settings, ${anyway}` }
      : { failure: `in ${abbreviateHome(project)}, ${failure}` };
  }
  return outcome;
}
