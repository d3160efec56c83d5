import { basename } from 'node:path';
import { EXIT, UserError } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { findRepository, type Repository } from '../../git/repository.js';
import { hasQueueFiles, queueFiles } from '../../queue/places.js';
import { knownRepositories, withSubmodules } from '../../replay/repositories.js';

/** This repository and its submodules; with `all`, or outside any, every known one. */
export function chooseRepositories(all = false): Repository[] {
  const here = all ? undefined : findRepository();
  return (here ? withSubmodules([here]) : knownRepositories()).filter(hasQueueFiles);
}

export interface Selection {
  repository: Repository;
  ids: Set<string>;
}

/** Finds each id, or the only one that starts so: in this repository first, then in the other known ones. */
export function selectByIds(prefixes: readonly string[]): Selection[] {
  const idsIn = (repository: Repository): string[] =>
    unique(queueFiles(repository).map((file) => basename(file, '.json')));
  const search = (repositories: Repository[], prefix: string): { repository: Repository; id: string }[] =>
    repositories.flatMap((repository) =>
      idsIn(repository)
        .filter((id) => prefix !== '' && id.startsWith(prefix))
        .map((id) => ({ repository, id })),
    );
  const selections = new Map<string, Selection>();
  for (const prefix of prefixes.map((given) => given.replace(/\.json$/, ''))) {
    const near = search(chooseRepositories(), prefix);
    const matches = near.length > 0 ? near : search(chooseRepositories(true), prefix);
    const match = matches.length === 1 ? matches[0] : matches.find(({ id }) => id === prefix);
    if (!match) {
      const problem = matches.length === 0 ? 'nothing queued has the id' : 'more than one id starts with';
      throw new UserError(`${problem} "${prefix}". rw status --all lists the ids.`, EXIT.usage);
    }
    const { repository, id } = match;
    const selection = selections.get(repository.commonDir) ?? { repository, ids: new Set() };
    selection.ids.add(id);
    selections.set(repository.commonDir, selection);
  }
  return [...selections.values()];
}
