import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { shellLine } from './sandboxes.js';

/** Polls until `check` gives something true. The limit only ends a test that would hang. */
export async function until(check, describe = () => check.toString()) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(15)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${describe()}`);
}

/** A command on a real pseudo-terminal. */
export class Terminal {
  raw = '';
  #seen = 0;

  constructor(argv, { cwd, env }) {
    const command = `stty cols 200 rows 50; exec ${shellLine(argv)}`;
    this.child = spawn('script', ['-qefc', command, '/dev/null'], { cwd, env: { ...env, SHELL: '/bin/sh' } });
    this.child.stdin.on('error', () => {});
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.raw += text));
    this.exit = once(this.child, 'close').then(([code]) => code);
  }

  get text() {
    // eslint-disable-next-line no-control-regex
    return stripVTControlCharacters(this.raw.replace(/\x1b\][^\x07]*\x07/g, '')).replaceAll('\r', '');
  }

  type(keys) {
    this.child.stdin.write(keys);
    return this;
  }

  /** Waits for output after that of the last call, and resolves to what came up to and with it. */
  async expect(pattern) {
    const start = this.#seen;
    const found = await until(
      () => pattern.exec(this.text.slice(start)),
      () => `${pattern} in:\n${this.text}`,
    );
    this.#seen = start + found.index + found[0].length;
    return this.text.slice(start, this.#seen);
  }

  kill() {
    this.child.kill('SIGKILL');
  }
}
