import assert from 'node:assert/strict';
import { test } from 'node:test';
import { exclusionsIn } from '../../../build/agents/claude/exclusions.js';
import { isExcluded, nearMiss } from '../../../build/shell/exclusions.js';
import { Layers } from '../../../build/settings/layers.js';

const layer = (sandbox) => new Layers([{ file: 'settings.json', table: { sandbox } }]);
const listing = (excludedCommands, managed) =>
  exclusionsIn({ user: layer({}), project: layer({ excludedCommands }), managed: layer(managed) });
const LIST = listing(['git', 'touch *', 'echo:*', 'docker compose *']);

test('what Claude Code runs outside its sandbox', () => {
  for (const command of ['git', 'touch a', 'touch a 2>&1', 'touch "$HOME/a" | echo b', 'timeout 5 touch a && touch b'])
    assert.ok(isExcluded(command, LIST), command);
});

test('of a command that stays inside, the entry that nearly matched is named, with the form that does', () => {
  for (const [command, expected] of [
    ['git init a', /^"git" in excludedCommands did not apply: .*"git init \*" would cover this, but .* no sandbox/],
    ["touch 'a b' | cat", /"touch \*".* also runs "cat".*covered: "touch 'a b'"/],
    ['cd a && touch b', /also runs "cd".*with plain words and full paths\.$/],
    ['A=1 touch a', /sets a variable\. It covers only/],
    ['touch a 2>/dev/null', /has a redirection.*covered: "touch a"/],
    ['touch $(date)', /has a \$\(…\)\. It covers only/],
    ['D=a; touch $D', /It covers only/],
    ['(touch a)', /has brackets/],
    ['/usr/bin/touch a', /by its path.*covered: "touch a"/],
    ['docker --debug compose up', /starts "docker compose"/],
  ]) {
    assert.ok(!isExcluded(command, LIST), command);
    assert.match(nearMiss(command, LIST), expected);
  }
  for (const command of ['npm test', 'docker ps', 'cat touch']) assert.equal(nearMiss(command, LIST), undefined);
  const locked = listing(['touch *'], { allowUnsandboxedCommands: false });
  assert.ok(!isExcluded('touch a', locked));
  assert.match(nearMiss('touch a', locked), /ignored under sandbox\.allowUnsandboxedCommands/);
});
