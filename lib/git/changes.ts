import { mustSucceed, type Git } from './command.js';

/** What one commit does to one path. */
export interface FileChange {
  path: string;
  how: 'added' | 'changed' | 'deleted';
  /** The new content. A deletion has none, and nor has a submodule. */
  blob: string | undefined;
  /** The content in each parent that has the path. */
  earlier: string[];
}

const hasContent = (mode: string | undefined): boolean => mode !== '000000' && mode !== '160000';

/** `fields` has a colon for each parent, then the modes and the ids, with the commit's own last in both. */
function parseChange(fields: string, path: string): FileChange {
  const parents = fields.lastIndexOf(':') + 1;
  const words = fields.slice(parents).split(' ');
  const modes = words.slice(0, parents + 1);
  const blobs = words.slice(parents + 1, -1).map((oid, index) => (hasContent(modes[index]) ? oid : undefined));
  const isNew = modes.slice(0, -1).every((mode) => mode === '000000');
  return {
    path,
    how: modes.at(-1) === '000000' ? 'deleted' : isNew ? 'added' : 'changed',
    blob: blobs.at(-1),
    earlier: blobs.slice(0, -1).filter((oid) => oid !== undefined),
  };
}

/** By commit. Of a merge, only what differs from every parent: the rest is some other commit's. */
export async function changesOf(git: Git, commits: readonly string[]): Promise<Map<string, FileChange[]>> {
  const changes = new Map(commits.map((commit): [string, FileChange[]] => [commit, []]));
  if (commits.length === 0) return changes;
  const options = [
    '--stdin',
    '-z',
    '-r',
    '--root',
    '-c',
    '--raw',
    '--no-abbrev',
    '--no-renames',
    '--ignore-submodules=none',
  ];
  const words = (await mustSucceed(git(['diff-tree', ...options], { input: `${commits.join('\n')}\n` }))).split('\0');
  let own: FileChange[] | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    if (word.startsWith(':')) own?.push(parseChange(word, words[++index] ?? ''));
    else own = changes.get(word);
  }
  return changes;
}
