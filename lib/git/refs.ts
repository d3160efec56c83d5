import { quoted } from '../base/text.js';

export const isBranch = (ref: string): boolean => ref.startsWith('refs/heads/');
export const isTag = (ref: string): boolean => ref.startsWith('refs/tags/');
export const shortRef = (ref: string): string => ref.replace(/^refs\/(heads|tags|remotes)\//, '');
export const refLabel = (ref: string): string => (isTag(ref) ? `tag ${shortRef(ref)}` : shortRef(ref));
/** The same, bounded and quoted. A question shows the whole name. */
export const briefRef = (ref: string): string => `${isTag(ref) ? 'tag ' : ''}${quoted(shortRef(ref), 80)}`;
export const shortId = (oid: string): string => oid.slice(0, 7);

export const OBJECT_ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

// The rules of git-check-ref-format(1).
// eslint-disable-next-line no-control-regex
const FORBIDDEN = /[\x00-\x20\x7f~^:?*[\\]|\.\.|@\{|\/\.|\/\/|\.lock(\/|$)|[/.]$/;

export function isFullRefName(name: string): boolean {
  return name.startsWith('refs/') && name.length <= 1024 && !FORBIDDEN.test(name);
}

/** The refs that git takes a short name on a remote to mean. Those in the second list count only if the first has none. */
export const refsNamed = (name: string): [likely: string[], unlikely: string[]] => [
  [`refs/${name}`, `refs/tags/${name}`, `refs/heads/${name}`],
  [`refs/remotes/${name}`, `refs/remotes/${name}/HEAD`],
];
