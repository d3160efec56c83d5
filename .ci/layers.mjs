// A lint rule: imports point one way, and nothing that runs in a sandbox's capture reaches a replay.
import { dirname, join, relative } from 'node:path';

// Each folder of lib/ may import only from those after it. Those in one row do not import each other.
const LAYERS = [
  ['commands', 'agent-hook', 'shell-hook'],
  ['grant', 'why'],
  ['wrap', 'install'],
  ['replay'],
  ['operations'],
  ['fetch'],
  ['workspace'],
  ['trust'],
  ['queue'],
  ['diagnose'],
  ['tools'],
  ['probe', 'process'],
  ['reasons'],
  ['git'],
  ['agents'],
  ['access', 'shell'],
  ['settings'],
  ['user'],
  ['gate'],
  ['base'],
];

const topOf = (path) => path.split('/')[0];
const depthOf = (path) => LAYERS.findIndex((layer) => layer.includes(topOf(path)));
const halfOf = (path) => /^operations\/[^/]+\/(capture|replay)\//.exec(path)?.[1];
/** An operation's index names both of its halves, and the list names every operation. */
const joinsHalves = (path) => /^operations\/([^/]+\/)?index\./.test(path);

/** Both paths are relative to lib/. */
export function objectionTo(from, to) {
  if (depthOf(from) < 0) return `${topOf(from)}/ has no place among the layers.`;
  if (topOf(from) !== topOf(to) && depthOf(to) <= depthOf(from))
    return `${topOf(from)}/ does not import ${topOf(to)}/.`;
  if (topOf(from) !== 'operations' || joinsHalves(from)) return undefined;
  const crosses = joinsHalves(to) || (halfOf(to) !== undefined && halfOf(to) !== halfOf(from));
  return crosses ? 'Only an index joins capture/ and replay/, and neither half imports an index.' : undefined;
}

export const layers = {
  create(context) {
    const from = relative(join(context.cwd, 'lib'), context.filename);
    function check({ source }) {
      if (!source) return;
      const isPlain = typeof source.value === 'string';
      if (isPlain && !source.value.startsWith('.')) return;
      const message = isPlain ? objectionTo(from, join(dirname(from), source.value)) : 'Import a fixed path.';
      if (message) context.report({ node: source, message });
    }
    const kinds = ['ImportDeclaration', 'ImportExpression', 'ExportNamedDeclaration', 'ExportAllDeclaration'];
    return Object.fromEntries(kinds.map((kind) => [kind, check]));
  },
};
