import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { startGitServer } from './git-server.js';
import { SANDBOXES } from './sandboxes.js';
import { Terminal } from './terminal.js';

const root = process.env.RW_WORLD;
if (!root) throw new Error('This runs only in the private world: npm test -- FILE');

export const installed = join(root, 'prefix/lib/node_modules/rw-flush');

/** In the near-Mac world zsh runs every line, and is the user's shell. */
export const isNearMac = Boolean(process.env.RW_NEAR_MAC);
const LINE_SHELL = isNearMac ? ['/bin/zsh', '--emulate', 'sh', '--no-rcs'] : ['/bin/sh'];

const QUESTION = /\[[yr]\/N(?:\/[ar])?\] /;

const GITCONFIG =
  '[user]\nname = Test\nemail = test@example.test\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n';

/** A throwaway user with a home, a repository and a git server. Its paths have blanks and non-ASCII letters on purpose. */
export class World {
  #cleanUps = [];
  #commits = 0;
  #hasStartedCursor = false;

  /**
   * With `t`, the world ends with that test. `bin` is the folder of another rw than this checkout's. The repository is
   * trusted for releases, so that a test can push main; with `init: 'routine'` it gets the default.
   */
  static async create(t, options = {}) {
    const { setup = true, init = true, port, bin, homeName = 'hôme of dev', repoName = 'my äpp' } = options;
    const world = new World();
    world.hasCursorHooks = options.cursorHooks ?? !bin;
    world.host = options.host ?? 'git.example.test';
    t?.after(() => world.close());
    world.base = fs.mkdtempSync(join(root, 'w'));
    world.tmp = join(world.base, 'tmp');
    world.top = join(world.base, 'top');
    world.home = join(world.top, homeName);
    world.repo = join(world.home, repoName);
    world.remotes = join(world.top, 'remotes');
    world.wrappers = join(world.home, '.local/share/rw-flush/bin');
    for (const folder of [world.tmp, world.repo, world.remotes]) fs.mkdirSync(folder, { recursive: true });
    world.server = await startGitServer(world.remotes, port);
    world.onClose(() => world.server.close());
    world.plainPath = `${bin ?? join(root, 'prefix/bin')}:${process.env.PATH}`;
    world.env = {
      HOME: world.home,
      TMPDIR: world.tmp,
      LANG: 'C.UTF-8',
      TERM: 'xterm',
      GIT_CONFIG_NOSYSTEM: '1',
      PATH: world.plainPath,
    };
    world.write(join(world.home, '.gitconfig'), GITCONFIG);
    world.write(
      join(world.home, '.npmrc'),
      'registry=http://registry.example.test:1/\nupdate-notifier=false\naudit=false\nfund=false\n',
    );
    world.write(join(world.home, '.bashrc'), "PS1='ready> '\nHISTFILE=\n");
    if (isNearMac) world.write(join(world.home, '.zshrc'), "PS1='ready> '\nunsetopt prompt_sp zle\n");
    world.url = await world.addRemote('app');
    await world.plain(
      'git init -q . && git commit -q --allow-empty -m first && git remote add origin "$1" && git push -qu origin main',
      world.url,
    );
    if (setup) await world.ok('rw setup');
    if (init) await world.ok(init === 'routine' ? 'rw init' : "rw init --only '*'");
    if (setup) world.env.PATH = `${world.wrappers}:${world.plainPath}`;
    return world;
  }

  onClose(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  async close() {
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
  }

  urlOf(name, host = this.host) {
    return `http://${host}${this.server.port === 80 ? '' : `:${this.server.port}`}/${name}.git`;
  }

  async addRemote(name) {
    await this.plain(
      'git init -q --bare "$1" && printf "[receive]\\nadvertisePushOptions\\n[core]\\nlogAllRefUpdates\\n" >>"$1/config"',
      this.bare(name),
    );
    return this.urlOf(name);
  }

  bare(name = 'app') {
    return join(this.remotes, `${name}.git`);
  }

  /** Paths are relative to the repository. */
  path(name) {
    return resolve(this.repo, name);
  }

  write(name, content, mode) {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
    if (mode) fs.chmodSync(this.path(name), mode);
    return this.path(name);
  }

  script(name, body) {
    return this.write(name, `#!/bin/sh\n${body}\n`, 0o755);
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  exists(name) {
    return fs.existsSync(this.path(name));
  }

  /** Changes a path that `rw setup` wrote into a wrapper. */
  repoint(from, to, tool = 'git') {
    const wrapper = join(this.wrappers, tool);
    assert.ok(this.read(wrapper).includes(from));
    this.write(wrapper, this.read(wrapper).replace(from, to));
  }

  /** Makes a wrapper use this shell, whichever `rw setup` chose. */
  superviseWith(shell, tool) {
    this.repoint(/rw_shell='[^']*'/.exec(this.read(join(this.wrappers, tool)))[0], `rw_shell='/bin/${shell}'`, tool);
  }

  /**
   * Without word from Cursor's hooks every push from its sandbox is held. So before the first command there, the hook gets
   * the events of an earlier one, in a workspace that has all of the world's repositories.
   */
  startCursor() {
    if (!this.hasCursorHooks || this.#hasStartedCursor) return;
    this.#hasStartedCursor = true;
    const call = { conversation_id: 'first', workspace_roots: [this.home], tool_use_id: 'first', cwd: this.home };
    for (const event of [
      { hook_event_name: 'preToolUse', tool_name: 'Shell', tool_input: { command: 'true' } },
      { hook_event_name: 'afterShellExecution', command: 'true', output: '', sandbox: true },
    ]) {
      const hook = [join(installed, 'dist/commands/agent-hook.js'), 'agent', 'cursor'];
      execFileSync(process.execPath, hook, { env: this.env, input: JSON.stringify({ ...call, ...event }) });
    }
  }

  /** `command` is a line for sh, with `args` as its parameters, or a list of words. `in` names a sandbox. */
  launch(command, options = {}) {
    const { in: sandbox = 'outside', args = [], cwd = '.', workspace = '.', env } = options;
    const argv = Array.isArray(command) ? command : [...LINE_SHELL, '-c', command, 'sh', ...args];
    return {
      argv: SANDBOXES[sandbox](this, argv, { ...options, workspace: this.path(workspace) }),
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
    };
  }

  /** In a process group and session of its own, with no terminal. */
  start(command, options = {}) {
    const { argv, cwd, env } = this.launch(command, options);
    const child = spawn(argv[0], argv.slice(1), { cwd, env, detached: true });
    child.stdin.on('error', () => {}).end(options.input);
    const output = [child.stdout, child.stderr].map((stream) => stream.toArray().then(Buffer.concat));
    const result = Promise.all([once(child, 'exit'), ...output]).then(([[code, signal], out, err]) => {
      const [stdout, stderr] = [out.toString(), err.toString()];
      const advice = stderr.split('\n').filter((line) => line.startsWith('rw:'));
      return { code, signal, stdout, stderr, bytes: out, advice, said: advice.join('\n'), all: stdout + stderr };
    });
    return { child, result };
  }

  run(command, options) {
    return this.start(command, options).result;
  }

  async expectExit(code, command, options) {
    const result = await this.run(command, options);
    assert.equal(result.code, code, `${command} exited ${result.code}:\n${result.all}`);
    return result;
  }

  async ok(command, options) {
    return (await this.expectExit(0, command, options)).stdout.trim();
  }

  /** With the real tools, and rw's hooks switched off. */
  plain(command, ...args) {
    return this.ok(command, { args, env: { PATH: this.plainPath, RW_DISABLE: '1' } });
  }

  commit(message = `change ${++this.#commits}`) {
    return this.plain('git commit -q --allow-empty -m "$1" && git rev-parse HEAD', message);
  }

  /** Runs a command that the sandbox blocks and rw queues. */
  queue(command = 'git push origin main', options) {
    return this.expectExit(75, command, { in: 'cursor', ...options });
  }

  async entries(options) {
    return JSON.parse(await this.ok('rw status --json', options)).entries;
  }

  entryFiles(folder = '.git/rw/queue') {
    const names = this.exists(folder) ? fs.readdirSync(this.path(folder)) : [];
    return names.filter((name) => name.endsWith('.json')).map((name) => join(this.path(folder), name));
  }

  /** Rewrites the one queued entry, as sandboxed code could. */
  forge(change) {
    const [file] = this.entryFiles();
    const entry = JSON.parse(this.read(file));
    change(entry);
    this.write(file, JSON.stringify(entry));
  }

  async remoteRefs(name = 'app') {
    const listing = await this.plain(
      'git --git-dir "$1" for-each-ref --format="%(refname) %(objectname)"',
      this.bare(name),
    );
    return Object.fromEntries(
      listing
        .split('\n')
        .filter(Boolean)
        .map((line) => line.split(' ')),
    );
  }

  async remoteMain(name) {
    return (await this.remoteRefs(name))['refs/heads/main'];
  }

  terminal(command, options) {
    const { argv, cwd, env } = this.launch(command, options);
    const terminal = new Terminal(argv, { cwd, env });
    this.onClose(() => terminal.kill());
    return terminal;
  }

  /** The user's next shell: it has only its start-up files to find rw by. */
  async shell(argv = [isNearMac ? 'zsh' : 'bash', '-i'], options = {}) {
    const terminal = this.terminal(argv, { cwd: this.home, ...options, env: { PATH: this.plainPath, ...options.env } });
    await terminal.expect(/ready> /);
    return terminal;
  }

  /** Presses Enter until the prompt hook has said this: a slow replay reports at a later prompt. */
  async promptSays(terminal, pattern) {
    for (let tries = 0; !pattern.test(terminal.text); tries++) {
      assert.ok(tries < 200, `the prompt never said ${pattern}:\n${terminal.text}`);
      await terminal.type('sleep 0.1\n').expect(/\n[^]*ready> /);
    }
  }

  /** Runs a command at a terminal, and says y to whatever it asks. */
  async sayYes(command = 'rw-flush', options = {}) {
    const terminal = this.terminal(command, options);
    let answered = 0;
    const answer = () => terminal.text.split(QUESTION).length - 1 > answered && terminal.type('y\n') && answered++;
    const timer = setInterval(answer, 20);
    const code = await terminal.exit.finally(() => clearInterval(timer));
    return { code, text: terminal.text, answered };
  }

  /** Runs a command at a terminal, and gives these answers to its questions. */
  async answer(answers, command = 'rw-flush', options = {}) {
    const terminal = this.terminal(command, options);
    for (const answer of answers) {
      await terminal.expect(QUESTION);
      terminal.type(`${answer}\n`);
    }
    const unexpected = setInterval(
      () => terminal.text.split(QUESTION).length - 1 > answers.length && terminal.kill(),
      100,
    );
    const code = await terminal.exit.finally(() => clearInterval(unexpected));
    return { code, text: terminal.text, raw: terminal.raw };
  }
}
