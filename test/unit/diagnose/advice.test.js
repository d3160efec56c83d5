import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import fc from 'fast-check';
import { AGENT_NAMES, findAgent } from '../../../build/agents/index.js';
import { adviceLines, deferHint } from '../../../build/diagnose/advice.js';
import { causeLine } from '../../../build/diagnose/describe.js';
import { evidenceFromOutside } from '../../../build/diagnose/evidence/outside.js';
import { scanText } from '../../../build/diagnose/scanner.js';
import { DENIALS, MACHINE } from './samples.js';

const home = (process.env.HOME = mkdtempSync(join(tmpdir(), 'rw-advice-')));
after(() => rmSync(home, { recursive: true }));
const situation = {
  platform: 'linux',
  env: { GEMINI_CLI: '1' },
  project: join(home, 'app'),
  folder: join(home, 'app'),
};
const SAMPLES = DENIALS.flatMap(([text]) => scanText(text, MACHINE).suspicions);

async function advise(sandbox, suspicions, asking) {
  const findings = suspicions.map((one) => ({ ...one, reach: 'denied' }));
  const diagnosis = { sandbox, suspect: sandbox, situation, findings };
  const lines = await adviceLines(diagnosis, `${causeLine(diagnosis, true)} That is no fault of the command.`, asking);
  return lines.map((line) => `rw: ${line}\n`).join('');
}

test('advice is at most three lines and 600 characters, whatever was denied', async () => {
  const denials = fc.array(fc.constantFrom(...SAMPLES), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(
    fc.constantFrom(...AGENT_NAMES, 'unknown'),
    denials,
    async (sandbox, suspicions) => {
      const advice = await advise(sandbox, suspicions, { command: ['gh', 'pr', 'list'] });
      assert.ok(advice.length <= 600 && /^(.*\n){2,3}$/.test(advice), advice);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 600 });
});

test("no rule's refusal is lost on the way through a hook, unless the files here refute it", async () => {
  const event = { isSandboxed: true, denies: ['network', 'unix-socket', 'listen'], hasProxy: true };
  const scene = { event, situation, folder: situation.project, startedAt: 0, hasStartedServer: () => false };
  const evidence = evidenceFromOutside({ name: 'claude' }, scene);
  const needsFile = ({ capability, resource }) =>
    /read|write/.test(capability) || (capability === 'unix-socket' && resource);
  const refusals = SAMPLES.filter(
    (one) => /rare|refusal/.test(one.wording) && !needsFile(one) && one.detail !== 'child-output',
  );
  const findings = await Promise.all(refusals.map((one) => evidence.test(one)));
  assert.ok(findings.length > 60);
  assert.deepEqual(
    findings.filter(({ reach }) => reach === 'open'),
    [],
  );
});

test('where only lifting the sandbox helps, the user hears of the lasting setting, for a program that runs no script', async () => {
  const service = [{ capability: 'ipc', resource: null }];
  assert.match(
    await advise('claude', service, { command: ['gh', 'api'] }),
    /"gh \*" to sandbox\.excludedCommands.*no sandbox/,
  );
  assert.match(await advise('codex', service, { command: ['/usr/bin/gh'] }), /prefix_rule\(pattern=\["gh"\]/);
  assert.doesNotMatch(await advise('claude', service, { command: ['npm', 'test'] }), /excludedCommands/);
  const host = [{ capability: 'network', resource: 'api.example.test' }];
  assert.doesNotMatch(await advise('claude', host, { command: ['gh', 'api'] }), /excludedCommands|dangerously/);
});

test('rw defer is offered only where neither the input nor the output is the point', () => {
  const isOffered = (line) => deferHint({ tool: line.split(' ')[0], args: line.split(' ').slice(1) }) !== undefined;
  const acts = [
    'gh pr create --fill',
    'gh issue comment 1 -b a',
    'gh api -X POST a',
    'npm publish',
    'npm i a',
    'git config a.b c',
  ];
  const tells = ['gh pr view', 'gh pr list --label create', 'gh api user', 'npm view a', 'npx a', 'git fetch'];
  const reads = ['gh pr create --body-file -', 'gh pr edit --body-file=-', 'gh pr create -F /dev/stdin'];
  assert.deepEqual([...acts, ...tells, ...reads].filter(isOffered), acts);
});

test('a variable is offered only to a program that reads it', async () => {
  const about = (text, more) =>
    advise(
      'claude',
      scanText(text, MACHINE).suspicions.map((one) => ({ ...one, ...more })),
    );
  const refused = (path) => about(`open '/home/dev/${path}': Read-only file system`);
  assert.match(await refused('.cache/tool/a'), /XDG_CACHE_HOME/);
  for (const path of ['.agents/.cache/a', 'Library/Caches/tool/a']) assert.doesNotMatch(await refused(path), /XDG/);
  const direct = { detail: 'ignores-proxy' };
  assert.match(await about('Error: getaddrinfo EAI_AGAIN a.example.test', direct), /NODE_USE_ENV_PROXY/);
  assert.doesNotMatch(await about('java.net.UnknownHostException: a.example.test', direct), /NODE_/);
});

test('on macOS, the settings that are named are those that hold there', async () => {
  const onMac = { ...situation, platform: 'darwin' };
  const opens = async (name, narrowest, need) =>
    (await findAgent(name).cures(onMac)).forGood({ everyProject: true }).opens(narrowest, need, [need]);
  const needs = [
    { capability: 'credentials' },
    { capability: 'ipc', detail: 'certificates' },
    { capability: 'listen' },
  ];
  for (const need of needs) assert.deepEqual(await opens('codex', 'none', need), { kind: 'network' });
  const local = { capability: 'network', resource: 'localhost' };
  assert.doesNotMatch(await opens('cursor', { kind: 'ports' }, local), /loopback of its own/);
});
