// Programs that are denied something and do not say so, and what `rw why` must name for each.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';

const node = (code) => ['node', '-e', `process.on('uncaughtException', () => process.exit(3)); ${code}`];
const python = (code) => [
  '/usr/bin/python3',
  '-c',
  `import os, socket, urllib.request\ntry:\n  ${code}\nexcept OSError:\n  os._exit(3)`,
];

const HOST = /blocks network access to api\.example\.test\b/;
const PATH = /blocks writing to [^\n]*notes\/tool\/a\b/;
// Claude Code refuses to make a Unix socket at all, and by then Python has not said where to.
export const SOCKET = /blocks (the Unix socket [^\n]*app\.sock|a Unix socket)/;

export const SILENT = [
  [node('fetch("http://api.example.test/")'), HOST],
  [node('fs.promises.writeFile(os.homedir() + "/notes/tool/a", "")'), PATH],
  [node('net.connect("app.sock", process.exit)'), SOCKET],
  [python('urllib.request.urlopen("https://api.example.test/")'), HOST],
  [python('open(os.path.expanduser("~/notes/tool/a"), "w")'), PATH],
  [python('socket.socket(socket.AF_UNIX).connect("app.sock")'), SOCKET],
];

export async function prepareForSilent(world) {
  mkdirSync(world.path('../notes/tool'), { recursive: true });
  const server = createServer((socket) => socket.end());
  await once(server.listen(world.path('app.sock')), 'listening');
  world.onClose(() => server.close());
}

export async function assertNamed(world, programs, options) {
  for (const [command, cause] of programs) {
    const { said, all } = await world.expectExit(3, ['rw', 'why', '--', ...command], options);
    assert.match(said, cause, `${command.at(-1)}\n${all}`);
    assert.doesNotMatch(said.split('\n')[0], /;/, 'it names nothing else');
  }
}
