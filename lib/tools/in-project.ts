import type { InProject } from './types.js';

/**
 * Moves a cache to .cache/NAME in the project. Each variable is given with its path below that folder. The cure makes
 * the folder ignore itself, or the next `git add -A` would take all of it.
 */
export function inProject(what: string, name: string, below: Record<string, string>, caveat = ''): InProject {
  const folder = `.cache/${name}`;
  const variables = Object.entries(below).map(([variable, path]): [string, string] => [variable, folder + path]);
  const exports = variables.map(([variable, path]) => `${variable}="$PWD/${path}"`).join(' ');
  const command = `mkdir -p ${folder} && echo '*' >${folder}/.gitignore && export ${exports}`;
  return {
    name,
    variables: Object.fromEntries(variables),
    cure: `first run \`${command}\`, which keeps ${what} in the project and out of git${caveat}`,
  };
}

/** For a tool that rw does not know. */
export const ANY_CACHE = inProject("most tools' caches", 'tools', { XDG_CACHE_HOME: '' });

/** Where other people's source is unpacked in a cache. Test runners, linters and formatters pass over a folder of this name. */
export const UNPACKED = '/node_modules';
