import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseGitUrl, publicUrl } from '../../../build/git/url.js';

test('each form of URL gives its protocol, host and port', () => {
  const forms = {
    'https://git.example.test:8443/a.git': ['https', 'git.example.test', 8443],
    'git@git.example.test:team/a.git': ['ssh', 'git.example.test', undefined],
    'forge:a': ['ssh', 'forge', undefined],
    'git+ssh://git@[::1]:2222/a': ['ssh', '::1', 2222],
    './with:colon': ['file', undefined, undefined],
    'file:///srv/a.git': ['file', undefined, undefined],
  };
  for (const [url, expected] of Object.entries(forms)) {
    const { protocol, host, port } = parseGitUrl(url);
    assert.deepEqual([protocol, host, port], expected, url);
  }
});

test('helpers, options and control characters are no URLs', () => {
  for (const url of [
    'ext::sh -c x',
    'fd::0',
    'hg://a/b',
    '-u',
    'ssh://-oProxyCommand=x/a',
    'a@-o:b',
    'https://a/\nb',
    '',
  ])
    assert.equal(parseGitUrl(url), undefined, url);
});

test('the public form has no credential', () => {
  assert.equal(publicUrl('https://token@git.example.test/a.git?key=1', '/'), 'https://git.example.test/a.git');
  assert.equal(publicUrl('https://dev:p@ss w@git.example.test/a@b', '/'), 'https://git.example.test/a@b');
  assert.equal(publicUrl('ssh://git:secret@git.example.test/a', '/'), 'ssh://git@git.example.test/a');
});
