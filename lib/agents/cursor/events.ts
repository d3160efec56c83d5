import type { HookEvents } from '../events.js';
import { asText } from '../hook-format.js';
import type { Capability } from '../needs.js';
import { readLayers } from './settings.js';

export const read: HookEvents['read'] = async (input, situation, mayMatter) => {
  const cwd = situation.project;
  if (input.hook_event_name === 'stop') return { type: 'turn-end', cwd };
  if (input.tool_name !== 'Shell' || !mayMatter(asText(input.error_message)) || input.is_interrupt) return undefined;
  const asked = [input.tool_input?.required_permissions].flat();
  const output = asText(input.error_message);
  // Cursor does not say whether the command ran in its sandbox. Settings for one are the only sign.
  const hasSettings = (await readLayers(situation)).tables.some(Boolean);
  const isSandboxed = asked.includes('all') || input.sandbox === false ? false : hasSettings || undefined;
  const hasNetwork = asked.includes('full_network') || asked.includes('network');
  const denies: Capability[] = isSandboxed && !hasNetwork ? ['network'] : [];
  return { type: 'command', cwd: input.cwd || cwd, output, shown: output, hasFailed: true, isSandboxed, denies };
};
