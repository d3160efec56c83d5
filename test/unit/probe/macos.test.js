// macOS's own programs are played by their documented answers: none of this has run on a Mac.
import assert from 'node:assert/strict';
import dns from 'node:dns/promises';
import { test } from 'node:test';
import { birthOf } from '../../../build/gate/processes.js';
import { narrowest } from '../../../build/access/narrowest.js';
import { usualTools } from '../../../build/install/wrappers.js';
import { lookUp } from '../../../build/gate/network/dns.js';
import { isKeychainDenied, probeIpc } from '../../../build/probe/services.js';

const NOT_FOUND = 'security: SecKeychainSearchCopyNext: The specified item could not be found in the keychain.\n';
const CUT_OFF = `security: SecKeychainSearchCreateFromAttributes: One or more parameters passed to a function were not valid.\n${NOT_FOUND}`;
const mac = (isSandboxed, stderr) => (program) =>
  program.endsWith('security') ? { status: 44, stderr } : { status: isSandboxed ? 71 : 0 };

test('a keychain that answers refutes its denial, even in a sandbox, and a Mach service is never more than likely', async () => {
  assert.equal(await isKeychainDenied('darwin', mac(true, NOT_FOUND)), false);
  assert.equal(await isKeychainDenied('darwin', mac(true, CUT_OFF)), true);
  assert.equal(await isKeychainDenied('darwin', mac(false, CUT_OFF)), false);
  assert.deepEqual([probeIpc('darwin', mac(true)), probeIpc('darwin', mac(false))], ['likely', 'open']);
});

test("a name that only the system's resolver knows is found", async (t) => {
  t.mock.method(dns, 'lookup', async () => ({ address: '127.0.0.9' }));
  t.mock.method(dns.Resolver.prototype, 'resolve4', () => Promise.reject({ code: 'ETIMEOUT' }));
  assert.deepEqual(await lookUp('vpn.example.test', 100, 'darwin'), { address: '127.0.0.9' });
  assert.equal(await lookUp('vpn.example.test', 100, 'linux'), 'no-resolver');
});

test('neither the temporary folder nor a whole disk is proposed', () => {
  const judge = (resource) => narrowest({ capability: 'write', resource, isFolder: true }, []);
  for (const path of ['/private/tmp', '/Volumes/Data', '/Volumes', '/mnt/c', '/media/dev/disk', '/private/var/folders'])
    assert.equal(typeof judge(path), 'string', path);
  assert.deepEqual(judge('/Volumes/Data/cache'), { kind: 'write', value: '/Volumes/Data/cache' });
});

test('pytest is left unwrapped, as a wrapper would cost it its DYLD_* variables', () => {
  assert.deepEqual(
    ['linux', 'darwin'].map((platform) => usualTools(platform).includes('pytest')),
    [true, false],
  );
});

test('a process is known by its start, without /proc too', () => {
  assert.match(birthOf(process.pid, 'darwin'), /\d{4}$/);
  assert.equal(birthOf(2 ** 30, 'darwin'), undefined);
});
