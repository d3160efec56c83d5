import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { CommandLine } from '../../../build/diagnose/command.js';

const DNS = 'curl: (6) Could not resolve host: a.example.test';
const line = (text, cwd = '/nowhere') => new CommandLine(text, cwd);

test('what a command only prints is not its own error', (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'rw-command-'));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'old.log'), `${DNS}\ncat: /a/b: Permission denied\n`);
  const cases = [
    ['grep -n resolve old.log missing.log', `old.log:1:${DNS}`, false],
    ['grep -n resolve old.log missing.log | cat', `grep: old.log:1:${DNS}`, false],
    ['grep -rh resolve .', DNS, false],
    ['cd sub && git -C a --no-pager log -5 | head', `    ${DNS}`, false],
    ['gh run view 1 --log | tail', DNS, false],
    ['docker logs web 2>&1', DNS, false],
    ['ssh host make', DNS, false],
    ['cat old.log', 'cat: /a/b: Permission denied', false],
    ['cat old.log; make', DNS, false],
    ['grep -n resolve old.log; make', `1:${DNS}`, false],
    [`echo "${DNS}"; make`, DNS, false],
    ['cat <<EOF | grep host\nmake\nEOF', DNS, false],
    ['cat old.log .env', 'cat: .env: Permission denied', true],
    ['git log', "fatal: ambiguous argument 'HEAD': both revision and filename", true],
    ['echo a >~/b', 'bash: line 1: /home/dev/b: Read-only file system', true],
    ['gh pr view 1', 'error connecting to api.example.test', true],
    ['ssh host make', 'ssh: Could not resolve hostname host', true],
    ['make 2>&1 | grep -i resolve', DNS, true],
    ['make 2>&1 | tail -5', 'main.c:1:10: fatal error: /a/b.h: Operation not permitted', true],
    ['make >old.log 2>&1; tail old.log', DNS, true],
    ['make 2>&1 | tee old.log', DNS, true],
    ['cat a # it is small\nmake', DNS, true],
    ["grep x f # don't\nnpm test", DNS, true],
    ['grep "x f\nnpm test', DNS, true],
    ['for f in a b; do cat $f; done', DNS, false],
    ['A=$(curl a.example.test)', DNS, true],
    ['echo "$(curl a.example.test)"', DNS, true],
    ['find . -name "*.sh" -exec sh {} +', DNS, true],
    ['git status', 'Error cleaning object: open .git/lfs/a: read-only file system', true],
    ['jq . a.json', 'sh: 1: /home/dev/bin/jq: not found', true],
    ['cat <<EOF\na\nEOF', "zsh:1: can't create temp file for here document: read-only file system", true],
    ['docker build .', `ERROR: open ${homedir()}/.docker/buildx/a: operation not permitted`, true],
    ['', DNS, true],
  ];
  assert.deepEqual(
    cases.filter(([command, output, isOwn]) => line(command, folder).isOwn(output) !== isOwn),
    [],
  );
});

test('a status is believed only where nothing can hide it', () => {
  for (const command of ['a 2>&1 | tail -5', 'a || true', 'a; echo $?', 'a &', 'a\nb', '(a; b)', '{ a; } &'])
    assert.ok(line(command).hidesStatus, command);
  for (const command of ['a', 'cd b && a 2>&1', 'a "b; c | d"', 'a &>log', 'a;', 'a &&\n  b', 'a <<EOF\nb; c\nEOF'])
    assert.ok(!line(command).hidesStatus, command);
});

test('the file that gets the errors is known', () => {
  for (const command of ['a >log 2>&1', 'a 2>log', 'a &> log &', 'nohup a > log 2>&1 &', 'a >out 2> log'])
    assert.deepEqual(line(command).errorFiles, ['/nowhere/log'], command);
  for (const command of ['a >log', 'a 2>&1 >log', 'a >>log 2>&1', 'cat old >log 2>&1'])
    assert.deepEqual(line(command).errorFiles, [], command);
  assert.deepEqual(line('cd b && a 2>log').errorFiles, ['/nowhere/b/log']);
});

test('two tries at one thing are the same command', () => {
  assert.equal(line('timeout 60 npm test 2>&1 | tail -20').essence, line('npm  test').essence);
  assert.notEqual(line('npm test').essence, line('npm run build').essence);
});
