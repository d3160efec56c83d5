// An option or a value that rw does not understand could change what is published, or for whom. It is never passed over.

import { UserError } from '../../../base/errors.js';
import { anyOf, isGarbled } from '../../../base/text.js';
import type { Command } from '../../../process/launch.js';
import { isPlainPublish } from '../../../tools/npm/verbs.js';
import type { PublishEntry } from '../entry.js';

const WITH_VALUE =
  /^(-w|--(tag|access|otp|registry|@[^:=]+:registry|workspace|prefix|cache|loglevel|fetch-[\w-]+))(?:=(.*))?$/s;
const SWITCH = anyOf(
  /^--(no-)?(workspaces|include-workspace-root|ignore-scripts|foreground-scripts|provenance|dry-run)(=true|=false)?$/,
  /^--(no-)?(json|silent|quiet|verbose|color|progress|fund|audit|update-notifier|yes)$/,
  /^-(ws|s|q|d+|y)$/,
);
const ACCESS: Record<string, PublishEntry['access']> = {
  public: 'public',
  restricted: 'restricted',
  private: 'restricted',
};

/** Null where the choice is left to the registry. */
export function accessLevel(value: unknown): PublishEntry['access'] {
  if (value === null || value === undefined) return null;
  if (typeof value !== 'string' || !Object.hasOwn(ACCESS, value))
    throw new UserError(`rw does not know the access level ${JSON.stringify(value)}`);
  return ACCESS[value] ?? null;
}

export function requireUnderstood(command: Command): void {
  if (!isPlainPublish(command)) throw new UserError('rw can keep only a plain npm publish');
  if (command.args.some(isGarbled)) throw new UserError('an argument is not UTF-8, and rw would send other bytes');
  const rest = [...command.args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const match = WITH_VALUE.exec(word);
    const value = match ? (match[3] ?? rest.shift()) : undefined;
    const takesWord = SWITCH.test(word) && /^(true|false)$/.test(rest[0] ?? '');
    if ((word.startsWith('-') && !match && !SWITCH.test(word)) || takesWord || (match && !/^[^-]/.test(value ?? ''))) {
      throw new UserError(`rw cannot keep the option ${word.replace(/=.*/s, '')} as it was given`);
    }
    if (match?.[1] === '--access') accessLevel(value);
  }
  const variable = Object.entries(command.env).find(
    ([name, value]) => value && name.toLowerCase() === 'npm_config_access',
  );
  if (variable) accessLevel(variable[1]);
}
