import { commandLine } from '../base/text.js';
import type { Command } from '../process/launch.js';

/** The verbs of gh and the package managers that change something, and whose output nobody waits for. */
const ACTS =
  /^(create|edit|close|reopen|merge|comment|review|ready|delete|upload|rerun|cancel|set|publish|unpublish|deprecate|add|rm|remove|i|ci|install|uninstall|update|upgrade)$/;

function isWorthDeferring({ tool, args }: Pick<Command, 'tool' | 'args'>): boolean {
  // A deferred command has no standard input, and its output goes to the user.
  if (args.some((word) => /(^|[=@]|^-\w)-$|\/dev\/(stdin|fd\/)/.test(word) && word !== '--')) return false;
  const words = args.filter((word) => !word.startsWith('-'));
  if (tool === 'git') return !words.some((word) => /^(fetch|pull|ls-remote)$/.test(word));
  if (tool === 'gh' && words[0] === 'api') return /(-X|--method)[ =]?(POST|PUT|PATCH|DELETE)/i.test(args.join(' '));
  const verbs = words.slice(0, 3);
  const onlyTells = verbs.some((word) => /^(view|list|ls|status|diff|checks|info|show|search|dlx|exec)$/.test(word));
  return tool !== 'npx' && !onlyTells && (verbs.some((word) => ACTS.test(word)) || (tool === 'yarn' && !words[0]));
}

/** Undefined for a command whose input or output is the point. */
export function deferHint(call: Pick<Command, 'tool' | 'args'>): string | undefined {
  if (!isWorthDeferring(call)) return undefined;
  const command = commandLine([call.tool, ...call.args]);
  const isShowable = command.length <= 100 && !/token|password|secret|auth|otp/i.test(command);
  return `to leave it for the user instead: rw defer -- ${isShowable ? command : `${call.tool} …`}`;
}
