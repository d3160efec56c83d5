import assert from 'node:assert/strict';
import { World } from './world.js';

/** Runs `rw grant --choose`. `answerFor` gets the text about each item, and gives its key. `last` answers the question itself. */
export async function chooseItems(world, answerFor, last = 'y') {
  const terminal = world.terminal('rw grant --choose');
  for (;;) {
    const asked = await terminal.expect(/\[[yY]\/[nN]\] |nothing to add|^rw: /m);
    if (asked.includes('Include it?')) terminal.type(`${answerFor(asked)}\n`);
    else {
      if (asked.includes('Grant this?')) terminal.type(`${last}\n`);
      return { code: await terminal.exit, text: terminal.text };
    }
  }
}

/** Plants what a sandbox leaves when it has been denied something. */
export function deny(world, records) {
  for (const [index, record] of records.entries()) {
    const whole = { version: 1, agent: 'cursor', capability: 'write', isFolder: true, ...record };
    world.write(`.git/rw/denials/${index}.json`, JSON.stringify(whole));
  }
}

/** A user with four agents, and an npm project whose lockfile names a host of its own and the git remote's. */
export async function withProject(t, options) {
  const world = await World.create(t, options);
  world.write('../.cursor/sandbox.json', '{}');
  world.write('../.claude/settings.json', '{ "sandbox": { "enabled": true } }');
  world.write('../.gemini/settings.json', '{ "security": { "toolSandboxing": true } }');
  world.write('../.codex/config.toml', `[projects."${world.repo}"]\ntrust_level = "trusted"\n`);
  const from = (host) => ({ version: '1.0.0', resolved: `https://${host}/a.tgz` });
  const packages = { 'node_modules/a': from('files.example.test'), 'node_modules/b': from('git.example.test') };
  world.write('package.json', '{ "dependencies": { "a": "1", "b": "1" } }');
  world.write('package-lock.json', JSON.stringify({ lockfileVersion: 3, packages }));
  await world.plain('git add -A && git commit -qm project');
  return world;
}

export const [CURSORS, CLAUDES, CODEXS] = ['.cursor/sandbox.json', '.claude/settings.local.json', '.codex/config.toml'];

export const json = (world, name) => JSON.parse(world.read(name));

export const listed = async (world, more = '', options) =>
  JSON.parse(await world.ok(`rw grant --list --json ${more}`, options)).grants;

export const checksNamed = async (world, wanted, options) =>
  JSON.parse(await world.ok('rw doctor --json', options)).checks.filter(({ name }) => name === wanted);

/** Says y, and gives all that was printed. */
export async function grant(world, words = '', options) {
  const { code, text } = await world.answer(['y'], `rw grant ${words}`, options);
  assert.equal(code, 0, text);
  return text;
}
