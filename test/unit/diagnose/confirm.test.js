import assert from 'node:assert/strict';
import { test } from 'node:test';
import { confirm, realDenials } from '../../../build/diagnose/confirm.js';

const write = { capability: 'write', resource: '/home/dev/a' };
const network = { capability: 'network', resource: 'api.example.test' };
const evidence = (sandbox, reaches) => ({
  sandbox,
  suspect: 'codex',
  test: async (one) => ({ ...one, reach: reaches[one.capability] }),
});

test('only what the evidence bears out is a denial', async () => {
  const { findings } = await realDenials([write, network], evidence('codex', { write: 'open', network: 'blocked' }));
  assert.deepEqual(findings, [{ ...network, reach: 'blocked' }]);
});

test('a refusal that only a sandbox gives proves one; being offline does not', async () => {
  assert.equal((await confirm([network], evidence(null, { network: 'denied' }))).sandbox, 'codex');
  assert.equal((await confirm([network], evidence(null, { network: 'blocked' }))).sandbox, null);
});
