// Codex skips a hook, in silence, until the user has reviewed it. It then keeps a hash of the hook in its settings.

import { sha256 } from '../../base/hash.js';
import { realPath } from '../../gate/look.js';
import { asTable } from '../hook-format.js';
import type { AgentHooks, InstalledHook } from '../types.js';
import { readCodexConfig } from './settings.js';

const DEFAULT_TIMEOUT_S = 600;
const snakeCase = (name: string): string => name.replace(/\B[A-Z]/g, '_$&').toLowerCase();

/** As Codex computes it: over JSON with the defaults filled in, and the keys in the order of the alphabet. */
function hashOf({ event, matcher, handler }: InstalledHook): string {
  const full = { ...(handler.type === 'command' && { async: false }), timeout: DEFAULT_TIMEOUT_S, ...handler };
  const keys = [full, handler.input].flatMap((table) => Object.keys(asTable(table)));
  const order = ['event_name', 'hooks', 'matcher', ...keys].sort();
  return `sha256:${sha256(JSON.stringify({ event_name: snakeCase(event), hooks: [full], matcher }, order))}`;
}

export const obstacle: AgentHooks['obstacle'] = async (situation, hooks, scope) => {
  const { layers, user, required, isForProject } = await readCodexConfig(situation);
  if (required.get('allow_managed_hooks_only') === true)
    return {
      problem: `${required.placeOf('allow_managed_hooks_only')} stops rw's hooks`,
      cure: 'ask your administrator',
    };
  if (layers.get('features', 'hooks') === false)
    return { problem: 'its settings switch hooks off', cure: "take features.hooks = false out of Codex's config.toml" };
  if (!isForProject && scope === 'project')
    return {
      problem: 'Codex does not trust this project, and so skips its hooks',
      cure: 'start Codex here, and trust it',
    };
  // Only the user's own file counts.
  const states = hooks.map((hook) => {
    const keys = [hook.file, realPath(hook.file)].map((file) => [file, snakeCase(hook.event), ...hook.at].join(':'));
    const state = asTable(keys.map((key) => user.get('hooks', 'state', key)).find(Boolean));
    return { isTrusted: state.trusted_hash === hashOf(hook), isOff: state.enabled === false };
  });
  if (states.some(({ isTrusted }) => !isTrusted))
    return {
      problem: 'Codex has not trusted the hooks yet, and skips them',
      cure: 'type /hooks in Codex, and trust them',
    };
  return states.some(({ isOff }) => isOff)
    ? { problem: "one of rw's hooks is switched off", cure: 'type /hooks in Codex, and switch it on' }
    : undefined;
};
