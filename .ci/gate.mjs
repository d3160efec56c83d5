// A lint rule: code reaches files, programs and the network only through lib/gate/. The exceptions are all listed here.
import { dirname, join, relative } from 'node:path';

const REACHES_THE_SYSTEM =
  /^(node:)?(fs|child_process|cluster|module|worker_threads|net|dns|dgram|tls|https?|http2)(\/|$)|^(zx|conf|husky)(\/|$)/;

/** Code that runs as a part of a command that someone typed: in that command's sandbox, and with no more rights. */
const PART_OF_A_COMMAND = [
  /^gate\/unguarded$/,
  /^process\/(?!launch$)/,
  /^wrap\/(?!(advise|in-script|queued|tell)$)/,
  /^operations\/[^/]+\/capture\//,
  /^why\//,
  /^tools\/caches\/move$/,
  /^commands\/(run|runner|why)$/,
  /^shell-hook\/push-from-sandbox$/,
];

/** The only imports of such code by other code: [from, to]. */
const DOORS = [
  [/^operations\/[^/]+\/index$/, /^operations\/[^/]+\/capture\/index$/],
  [/^commands\/definitions$/, /^commands\/(run|why)$/],
  [/^shell-hook\/commit$/, /^shell-hook\/push-from-sandbox$/],
];

const isPartOfACommand = (name) => PART_OF_A_COMMAND.some((pattern) => pattern.test(name));

/** `from` is relative to lib/, without its extension. */
function objectionTo(from, source) {
  if (/(^\.|gate)\/approval\.js$/.test(source) && from !== 'replay/question')
    return 'Only the question makes an Approval.';
  // debug.ts writes to standard error, and the gate itself uses it.
  if (from.startsWith('gate/') || from === 'base/debug' || isPartOfACommand(from)) return undefined;
  if (REACHES_THE_SYSTEM.test(source)) return `Use lib/gate/ in place of ${source}.`;
  const to = source.startsWith('.') ? join(dirname(from), source.replace(/\.js$/, '')) : '';
  if (!isPartOfACommand(to) || DOORS.some(([outer, inner]) => outer.test(from) && inner.test(to))) return undefined;
  return `${to} has no gate, so code that may run outside a sandbox does not import it.`;
}

export const gate = {
  create(context) {
    const from = relative(join(context.cwd, 'lib'), context.filename).replace(/\.ts$/, '');
    function check({ source, importKind, exportKind }) {
      const isCode = typeof source?.value === 'string' && importKind !== 'type' && exportKind !== 'type';
      const message = isCode && objectionTo(from, source.value);
      if (message) context.report({ node: source, message });
    }
    const kinds = ['ImportDeclaration', 'ImportExpression', 'ExportNamedDeclaration', 'ExportAllDeclaration'];
    return Object.fromEntries(kinds.map((kind) => [kind, check]));
  },
};
