// What a project will need in a sandbox, from its files and the user's settings. Nothing of the project's is run.

import { unique } from '../base/lists.js';
import { listFolder } from '../gate/look.js';
import { inspectingGit } from '../git/inspect.js';
import { findRepository } from '../git/repository.js';
import { cargoReader } from './cargo/project.js';
import { goReader } from './go/project.js';
import { gradleReader } from './gradle/project.js';
import { nodeReader } from './npm/project/index.js';
import { playwrightReader } from './playwright/project.js';
import { Survey } from './project/survey.js';
import type { KnownCache, ProjectNeeds, Reader } from './project/types.js';
import { pythonReader } from './python/project.js';

export type { KnownCache, ProjectNeed, ProjectNeeds } from './project/types.js';

const READERS: readonly Reader[] = [nodeReader, playwrightReader, pythonReader, goReader, cargoReader, gradleReader];

/** Other people's packages, caches, and the samples that tests read. */
const NOT_THE_PROJECTS = /(^|\/)(node_modules|vendor|site-packages|\.cache|\.yarn|fixtures|__fixtures__|testdata)\//;

/** A file of each common tool that has no reader. Silence would read as "it needs nothing". */
const NOT_READ = {
  Poetry: 'poetry.lock',
  Pipenv: 'Pipfile',
  Maven: 'pom.xml',
  Bundler: 'Gemfile',
  Composer: 'composer.json',
};

/** What git tracks or would add, and all of the top folder. The nearest files come first, to be named as the source. */
async function listFiles(worktree: string): Promise<string[]> {
  const repository = findRepository(worktree);
  const listing = repository && (await inspectingGit(repository)(['ls-files', '-coz', '--exclude-standard']));
  return unique([...listFolder(worktree), ...(listing?.stdout.split('\0') ?? [])])
    .filter((path) => !NOT_THE_PROJECTS.test(path))
    .map((path) => ({ path, depth: path.split('/').length }))
    .sort((one, other) => one.depth - other.depth)
    .map(({ path }) => path);
}

export async function projectNeeds(worktree: string): Promise<ProjectNeeds> {
  const survey = new Survey(worktree, await listFiles(worktree));
  for (const reader of READERS) await reader.read(survey);
  for (const [tool, name] of Object.entries(NOT_READ)) survey.cannotRead(tool, survey.named(name)[0]);
  return survey.result();
}

/** Of every tool that rw knows, whichever the project uses. It starts no program. */
export async function knownCaches(): Promise<KnownCache[]> {
  return (await Promise.all(READERS.map((reader) => reader.caches()))).flat();
}
