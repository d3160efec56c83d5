import { join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { clipped } from '../../base/text.js';
import { listFolder, realPath } from '../../gate/look.js';
import { readSmallText } from '../../gate/read.js';
import { commonObstacleIn, type Exclusions } from '../../shell/exclusions.js';
import type { ShellStep } from '../../shell/parse.js';
import type { Situation } from '../types.js';
import { codexHome, type CodexConfig } from './settings.js';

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

/** Codex runs a command outside its sandbox if it is plain words, and an allow rule and no other covers each program in it. */
export function exclusionsIn({ isForProject }: CodexConfig, { env, project }: Situation): Exclusions {
  const rules = [codexHome(env), ...(isForProject ? [join(project, '.codex')] : [])]
    .map((folder) => join(folder, 'rules'))
    .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)))
    .filter((file) => file.endsWith('.rules'))
    .flatMap((file) => rulesIn(readSmallText(realPath(file)) ?? ''));
  const matches = (pattern: Pattern, words: readonly string[]): boolean =>
    pattern.every((one, at) => [one].flat().includes(words[at] ?? ''));
  function obstacleIn(step: ShellStep): string | undefined {
    if (rules.some(({ pattern, isAllowed }) => !isAllowed && matches(pattern, step.words)))
      return 'has a stricter rule too';
    if (step.redirects) return 'has a redirection';
    if (step.joint === '&') return 'runs in the background';
    const isExpanded =
      step.text.replace(/'[^']*'/g, '').includes('$') || /[~*?[{]/.test(step.text.replace(/'[^']*'|"[^"]*"/g, ''));
    return commonObstacleIn(step) ?? (isExpanded ? 'has a variable, a ~ or a wildcard' : undefined);
  }
  const entries = rules
    .filter(({ isAllowed }) => isAllowed)
    .map(({ pattern }) => ({
      label: `Codex's rule ${clipped(JSON.stringify(pattern), 80)}`,
      start: pattern.map((one) => [one].flat()[0] ?? ''),
      covers: (words: readonly string[]) => matches(pattern, words),
    }));
  return { entries, obstacleIn };
}
