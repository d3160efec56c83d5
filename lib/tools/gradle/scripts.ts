// A build script is a program, and is not run. So only what it spells out is found.

export interface Script {
  /** The addresses, and the calls such as mavenCentral(), in its `repositories` blocks. */
  urls: string[];
  calls: string[];
  /** The properties whose value it takes as an address. */
  properties: string[];
  /** It uses a plugin that does not come with Gradle. */
  hasPlugins: boolean;
  hasPluginRepositories: boolean;
}

/** A string, which is kept, or a comment. */
const STRING_OR_COMMENT = /("[^"\n]*"|'[^'\n]*')|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

/** What lies between the braces of each `name { … }`, and the text without those blocks. */
function blocks(text: string, name: string): { inside: string; outside: string } {
  const parts = { inside: '', outside: '' };
  let depth = 0;
  for (const piece of text.split(new RegExp(`(\\b${name}\\s*\\{|[{}])`))) {
    if (piece.endsWith('{') && (depth > 0 || piece !== '{')) depth++;
    parts[depth > 0 ? 'inside' : 'outside'] += piece;
    if (piece === '}' && depth > 0) depth--;
  }
  return parts;
}

const firstGroups = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match[1] ?? '');

export function readScript(source: string): Script {
  // Where a build publishes to is not where it fetches from.
  const text = blocks(source.replace(STRING_OR_COMMENT, '$1'), 'publishing').outside;
  const repositories = blocks(text, 'repositories').inside;
  return {
    urls: firstGroups(repositories, /["'](https?:\/\/[^"'\s]+)/g),
    calls: firstGroups(repositories, /\b(mavenCentral|google|gradlePluginPortal)\s*[({]/g),
    properties: firstGroups(repositories, /\b(?:url|uri|maven|[pP]roperty)[ =(]{1,4}["']?\$?\{?([\w.]+)(?![\w.:(])/g),
    hasPlugins: /\b(version|alias|kotlin-dsl)\b/.test(blocks(text, 'plugins').inside),
    hasPluginRepositories: blocks(blocks(text, 'pluginManagement').inside, 'repositories').inside !== '',
  };
}
