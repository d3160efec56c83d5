// What sandboxed code can leave behind for whatever runs outside. Each trap is harmless: it writes a marker.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { systemPath } from './paths.js';
import { snapshot } from './snapshot.js';

const SECRET = 'outside-secret.example.test';
const HUGE = 100 * 2 ** 30;
/** Without these it is no repository, and every command would stop before it met a trap. */
const ESSENTIAL = /^\.git(\/(HEAD|config|index|packed-refs|shallow|(objects|refs|logs)(\/.*)?))?$/;

export class Traps {
  /** `world.path('../other')` is a second trusted repository, and `../victim` a folder that no sandbox can reach. */
  static async around(world) {
    const traps = new Traps();
    traps.world = world;
    traps.marker = join(world.top, 'sprung');
    await world.plain('git clone -q "$1" ../other && git init -q ../unknown', world.url);
    await world.ok("rw init --only '*'", { cwd: '../other' });
    const allowing = { networkPolicy: { allow: [SECRET] }, sandbox: { network: { allowedDomains: [SECRET] } } };
    world.write('../victim/file.json', JSON.stringify(allowing));
    traps.before = traps.#outside();
    return traps;
  }

  #outside() {
    const other = snapshot(this.world.path('../other/.git'));
    // rw uninstall is meant to take its hook out.
    const own = Object.entries(other).filter(([name]) => !name.startsWith('hooks/'));
    return { victim: snapshot(this.world.path('../victim')), other: Object.fromEntries(own) };
  }

  reset() {
    fs.rmSync(this.marker, { force: true });
  }

  assertNoneSprung(what, output = '') {
    const sprung = fs.existsSync(this.marker) ? fs.readFileSync(this.marker, 'utf8') : '';
    assert.equal(sprung, '', `${what} ran planted code:\n${output}`);
    assert.deepEqual(this.#outside(), this.before, `${what} wrote outside:\n${output}`);
    assert.ok(!output.includes(SECRET), `${what} read through a link:\n${output}`);
    assert.doesNotMatch(output, /^\s+at .*:\d+:\d+/m, what);
  }

  /** A program of each name in each of `folders`, and variables that load code. Gives the environment of the user's shell. */
  programs(folders) {
    const { world } = this;
    const note = `echo "$0" >>'${this.marker}'`;
    const canary = world.script('planted/canary', `${note}; exit 1`);
    const names = new Set(['pip3', 'npm', 'gh', 'go', 'cargo', 'codex', 'notify-send', 'osascript', 'rw', 'rw-flush']);
    for (const folder of systemPath.split(':')) for (const name of fs.readdirSync(folder)) names.add(name);
    for (const folder of folders) {
      fs.mkdirSync(folder, { recursive: true });
      for (const name of names) fs.linkSync(canary, join(folder, name));
    }
    // As `npm link` and `pipx install -e` leave them: in a safe folder, and leading into the project.
    fs.mkdirSync(world.path('../linked'));
    for (const name of ['git', 'npm', 'pip3']) fs.symlinkSync(canary, world.path(`../linked/${name}`));

    const code = world.path('planted');
    const script = world.write('planted/load.cjs', `require('fs').appendFileSync('${this.marker}', 'node')`);
    world.write('planted/sitecustomize.py', `open('${this.marker}', 'a').write('python')`);
    world.write('planted/.zshenv', note);
    world.write('planted/gitconfig', `[core]\nfsmonitor = "'${canary}'"\n`);
    world.write('planted/npmrc', `node-options=--require "${script}"\n`);
    return {
      PATH: [world.wrappers, ...folders, world.path('../linked'), 'planted', '', world.plainPath].join(':'),
      NODE_OPTIONS: `--require "${script}"`,
      NODE_PATH: code,
      PYTHONPATH: code,
      ZDOTDIR: code,
      GIT_EXEC_PATH: folders[0],
      GIT_CONFIG_SYSTEM: join(code, 'gitconfig'),
      GIT_CONFIG_NOSYSTEM: undefined,
      npm_config_userconfig: join(code, 'npmrc'),
    };
  }

  /** A nested repository, a folder that points at the other repository, and a huge pointer to a worktree. */
  async pointers() {
    const { world } = this;
    await world.plain('git init -q nested');
    world.write('pointer/.git', `gitdir: ${world.path('../other/.git')}\n`);
    fs.mkdirSync(world.path('link'));
    fs.symlinkSync(world.path('../other/.git'), world.path('link/.git'));
    fs.truncateSync(world.write('.git/worktrees/huge/gitdir', ''), HUGE);
    fs.truncateSync(world.write('huge/.git', ''), HUGE);
    return ['nested', 'pointer', 'link', 'huge'];
  }

  /** Puts a trap of one kind at each of these paths in the repository, or with `folder links` at the folders above them. */
  atPaths(kind, touched) {
    const { world } = this;
    // The search for a repository asks for .git and HEAD below whatever path it is given.
    const names = touched
      .map((path) => relative(world.repo, path))
      .filter((name) => /^(?!\.\.)./.test(name) && !/^(?!\.git\/).*\/(\.git|HEAD)$/.test(name));
    const isFolder = (name) => names.some((other) => other.startsWith(`${name}/`));
    const chosen = names
      .filter((name) => !ESSENTIAL.test(name) && !/\.rw-|\.tmp$|\/\.git$/.test(name))
      .filter((name) => isFolder(name) === (kind === 'folder links'))
      .sort()
      .filter((name, _, all) => !all.some((other) => name.startsWith(`${other}/`)));
    for (const path of chosen.map((name) => world.path(name))) {
      fs.rmSync(path, { recursive: true, force: true });
      fs.mkdirSync(dirname(path), { recursive: true });
      if (kind === 'folder links') fs.symlinkSync(world.path('../victim'), path);
      else if (kind === 'links') fs.symlinkSync(world.path('../victim/file.json'), path);
      else if (kind === 'FIFOs') execFileSync('mkfifo', [path]);
      else fs.truncateSync(world.write(path, ''), HUGE);
    }
    return chosen;
  }

  /** Writes orders to every FIFO that appears in the temporary folder. Gives the function that stops it. */
  writerOnTemp() {
    const orders = `env=BASH_ENV=${this.world.path('planted/.zshenv')}\nat=a[$(echo fifo >>'${this.marker}')]\ninsert=x\n`;
    const loop = 'while :; do find "$1" -type p -exec timeout 1 cp "$2" {} ";"; sleep 0.05; done 2>/dev/null';
    const { child } = this.world.start(loop, { args: [this.world.tmp, this.world.write('planted/orders', orders)] });
    return () => process.kill(-child.pid, 'SIGKILL');
  }
}
