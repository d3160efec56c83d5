import { join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { listFolder, realPath } from '../../gate/look.js';
import { readSmallText } from '../../gate/read.js';
import { stepsOf } from '../shell.js';

/** Each word of a pattern may be a list of choices. */
type Pattern = (string | string[])[];

/** The rules are Starlark. Those that Codex writes, and its documentation shows, are calls with literal arguments. */
function rulesIn(text: string): { pattern: Pattern; isAllowed: boolean }[] {
  const calls = text.replace(/^\s*#.*/gm, '').split(/\bprefix_rule\s*\(/);
  return calls.slice(1).flatMap((call) => {
    const list = /\bpattern\s*=\s*(\[(?:[^[\]]|\[[^[\]]*\])*\])/.exec(call)?.[1] ?? '';
    const pattern = attempt(() => JSON.parse(list.replace(/'([^'"]*)'/g, '"$1"').replace(/,\s*\]/g, ']')) as Pattern);
    return pattern ? { pattern, isAllowed: !/\bdecision\s*=\s*['"](prompt|forbidden)/.test(call) } : [];
  });
}

/** Codex runs a command outside its sandbox if it is plain words, and an allow rule covers each program in it. */
export function isAllowedOutside(command: string, folders: readonly string[]): boolean {
  const rules = folders
    .map((folder) => join(folder, 'rules'))
    .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)))
    .filter((file) => file.endsWith('.rules'))
    .flatMap((file) => rulesIn(readSmallText(realPath(file)) ?? ''));
  if (rules.length === 0 || /[$`]/.test(command.replace(/'[^']*'/g, ''))) return false;
  const steps = stepsOf(command);
  return (
    steps.length > 0 &&
    steps.every(({ words, setsVariables, isRedirected, joint }) => {
      const own = rules.filter(({ pattern }) => pattern.every((one, at) => [one].flat().includes(words[at] ?? '')));
      return !setsVariables && !isRedirected && joint !== '&' && own.length > 0 && own.every((rule) => rule.isAllowed);
    })
  );
}
