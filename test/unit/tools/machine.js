// A home folder with one repository in it, and no package manager on the PATH unless a test puts one there.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { projectNeeds } from '../../../build/tools/project.js';

const git = execFileSync('sh', ['-c', 'command -v git'], {
  encoding: 'utf8',
  env: { PATH: '/usr/local/bin:/usr/bin:/bin' },
}).trim();

export const at = (name, path = '') => `https://${name}.example.test/${path}`;

/** Paths in `files` are relative to the repository, or start with `~/`. */
export function machine(t, files = {}, variables = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'rw-hôme ')));
  const repo = join(home, 'app');
  const saved = { ...process.env };
  const setEnv = (values) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, values);
  };
  t.after(() => (setEnv(saved), fs.rmSync(home, { recursive: true, force: true })));
  const path = (name) => resolve(repo, name.replace(/^~/, home));
  function write(name, content, mode) {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), content.constructor === Object ? JSON.stringify(content) : content, { mode });
  }
  fs.mkdirSync(path('~/bin'));
  fs.symlinkSync(git, path('~/bin/git'));
  const withHome = Object.entries(variables).map(([name, value]) => [name, value.replace(/^~/, home)]);
  setEnv({ HOME: home, PATH: path('~/bin'), PIP_CONFIG_FILE: '/dev/null', ...Object.fromEntries(withHome) });
  execFileSync(git, ['init', '-q', repo]);
  for (const [name, content] of Object.entries(files)) write(name, content);

  async function survey() {
    const { needs, notes } = await projectNeeds(repo);
    const having = (capability) => needs.filter((need) => need.capability === capability);
    return {
      needs,
      notes,
      /** Each as "name <source", with a ? after the name where it is marked. */
      hosts: having('network').map(
        ({ resource, isUnfamiliar, source }) =>
          `${resource.replace('.example.test', '')}${isUnfamiliar ? '?' : ''} <${source}`,
      ),
      folders: having('write').map(({ resource }) => resource.replace(home, '~')),
      ports: having('listen').map(({ why }) => why),
    };
  }
  return { home, repo, path, write, survey };
}
