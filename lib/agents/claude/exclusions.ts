import { clipped } from '../../base/text.js';
import type { Layers } from '../../settings/layers.js';
import { commonObstacleIn, type Exclusion, type Exclusions } from '../../shell/exclusions.js';
import { MANAGED_HOSTS_ONLY, type ClaudeSettings } from './settings.js';

const KEY = ['sandbox', 'excludedCommands'];

/** A pattern is a whole command, in which `*` stands for anything. A last ` *` or `:*` also matches no argument. */
function exclusionOf(pattern: string, ignoredUnder: string | undefined): Exclusion {
  const [, start = '', anyArguments] = /^(.*?)([ :]\*)?$/s.exec(pattern) ?? [];
  const source = start.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replaceAll('*', '.*');
  const whole = new RegExp(`^${source}${anyArguments ? '( .*)?' : ''}$`, 's');
  const own = start.split(' ').filter((word) => !word.includes('*'));
  const widened = (words: readonly string[]): string =>
    `${words.slice(0, own.length === 1 && /^[a-z-]+$/.test(words[1] ?? '') && !words[1]?.startsWith('-') ? 2 : own.length).join(' ')} *`;
  return {
    label: `${JSON.stringify(clipped(pattern, 80))} in excludedCommands`,
    start: own,
    covers: (words) => whole.test(words.join(' ')),
    widened: pattern.includes('*') ? undefined : widened,
    ignoredUnder,
  };
}

export function exclusionsIn({ user, project, managed }: ClaudeSettings): Exclusions {
  const placeIf = (key: string[], value: boolean): string | undefined =>
    managed.get(...key) === value ? managed.placeOf(...key) : undefined;
  const onUser = placeIf(['sandbox', 'allowManagedExcludedCommandsOnly'], true);
  const onProject =
    onUser ?? placeIf(['sandbox', 'allowUnsandboxedCommands'], false) ?? placeIf(MANAGED_HOSTS_ONLY, true);
  const entriesOf = (layers: Layers, lock?: string): Exclusion[] =>
    layers.list(...KEY).map((pattern) => exclusionOf(pattern, lock));
  return {
    entries: [...entriesOf(managed), ...entriesOf(user, onUser), ...entriesOf(project, onProject)],
    obstacleIn: (step) => (step.words[0] === 'cd' ? 'has a cd' : commonObstacleIn(step)),
  };
}
