import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { readExitCode, readSession } from '../../../../build/agents/codex/session.js';

test("a turn's sandbox is known however much has been printed since", (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'rw-session-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const turn = (type) => ({ type: 'turn_context', payload: { sandbox_policy: { type } } });
  const output = JSON.stringify(turn('danger-full-access')).repeat(5000);
  const call = (id) => ({ payload: { item: { type: 'CommandExecution', id, output, exit_code: 3 } } });
  const rows = [
    turn('danger-full-access'),
    turn('workspace-write'),
    ...Array.from({ length: 30 }, (_, id) => call(`c${id}`)),
  ];
  const file = join(folder, 'rollout.jsonl');
  writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  assert.equal(readSession(file, 'c29').isSandboxed, true);
  assert.equal(readExitCode(file, 'c29'), 3);
});
