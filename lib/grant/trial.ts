// Trying new settings in the agent's own sandbox.

import { join } from 'node:path';
import type { Access, Trial } from '../access/types.js';
import { abbreviateHome, stateDir } from '../base/paths.js';
import { linesOf } from '../base/text.js';
import { findProgram, whyNotFound } from '../gate/programs.js';
import { runAgentIn } from '../gate/run.js';
import { withScratch } from '../gate/scratch.js';
import { writeQuickly } from '../gate/write.js';
import { workplaceAt, type Workplace } from './workplace.js';

type Probe = [action: 'create' | 'change' | 'listen' | 'proxy', path: string, isAllowed: boolean];

const FIRST_CODE = 10;
const TIMEOUT_MS = 30_000;

/** It answers by its exit code, as a sandbox may lose its output. It contacts no host. */
const SCRIPT = `
const attempts = {
  create: (path) => fs.rmdirSync(fs.mkdtempSync(path + '/.rw-probe-')),
  change: (path) => fs.closeSync(fs.openSync(path, 'r+')),
  listen: () => events.once(net.createServer().listen(0, '127.0.0.1'), 'listening'),
  proxy: (name) => assert(process.env[name]),
};
(async () => {
  for (const [index, [action, path, isAllowed]] of JSON.parse(process.argv[1]).entries()) {
    const works = await Promise.resolve(path).then(attempts[action]).then(() => true, () => false);
    if (works !== isAllowed) process.exit(${FIRST_CODE} + Math.min(index, 80));
  }
  process.exit(0);
})();`;

function probesOf({ situation }: Workplace, accesses: readonly Access[], { proxyVariable }: Trial): Probe[] {
  const { project, commonDir = '', gitDir = commonDir } = situation;
  return accesses.flatMap(({ kind, value = project }): Probe[] => {
    if (kind === 'host') return [['proxy', proxyVariable, true]];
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
  if (action === 'proxy') return 'its proxy is off, which leaves the whole network open';
  if (action === 'listen') return 'the network is still shut';
  return `${abbreviateHome(path)} ${isAllowed ? 'is still read-only' : 'would be writable'}`;
}

/** Resolves to what went wrong, if anything did. */
async function runProbes(
  { command, homeVariable, files }: Trial,
  cwd: string,
  probes: readonly Probe[],
): Promise<string | undefined> {
  const argv = [...command, process.execPath, '-e', SCRIPT, JSON.stringify(probes)];
  const { ok, exitCode, stderr } = await withScratch(
    (home) => {
      for (const [name, text] of Object.entries(files)) writeQuickly(join(home, name), text);
      return runAgentIn(cwd, argv, { env: { ...process.env, [homeVariable]: home }, timeoutMs: TIMEOUT_MS });
    },
    [join(stateDir(), 'trial')],
  );
  if (ok) return undefined;
  const failed = probes[(exitCode ?? 0) - FIRST_CODE];
  const complaint = linesOf(stderr).find((line) => !/^warning/i.test(line));
  return failed ? describe(failed) : `no command starts${complaint ? ` (${complaint.slice(0, 300)})` : ''}`;
}

export type Outcome = { failure: string } | { untried: string } | { passed: true } | { isInEffect: true };

/** In every worktree, whether it was granted anything or not: none may break. The settings are read anew. */
export async function tryOut(granted: ReadonlyMap<Workplace, readonly Access[]>): Promise<Outcome> {
  for (const [workplace, accesses] of granted) {
    const trial = (await workplaceAt(workplace.agent, workplace.situation, workplace.choices)).policy.trial?.();
    if (!trial) return { untried: 'that takes a session of the agent' };
    const [program = ''] = trial.command;
    if (!findProgram(program)) return { untried: `${program} ${whyNotFound(program)}` };
    const { project } = workplace.situation;
    const failure = await runProbes(trial, project, probesOf(workplace, accesses, trial));
    if (failure === undefined) continue;
    const anyway = await runProbes({ ...trial, command: trial.control, files: {} }, project, []);
    return anyway
      ? { untried: `whatever the settings, ${anyway}` }
      : { failure: `in ${abbreviateHome(project)}, ${failure}` };
  }
  return { passed: true };
}
