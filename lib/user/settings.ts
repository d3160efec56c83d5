import { join } from 'node:path';
import * as v from 'valibot';
import { EXIT, UserError } from '../base/errors.js';
import { configDir } from '../base/paths.js';
import { hasRunSetup } from './set-up.js';
import { readStored, updateStored } from './stored.js';

const Settings = v.object({
  replay: v.optional(v.picklist(['auto', 'ask', 'turn']), 'auto'),
  queuedExitCode: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(255)), EXIT.queued),
  autoPush: v.optional(v.boolean(), false),
  fetch: v.optional(v.boolean(), true),
  askInAgent: v.optional(v.boolean(), true),
});
export type Settings = v.InferOutput<typeof Settings>;

export const SETTING_VALUES: Record<keyof Settings, string> = {
  replay: 'auto, ask or turn',
  queuedExitCode: 'a whole number from 0 to 255',
  autoPush: 'true or false',
  fetch: 'true or false',
  askInAgent: 'true or false',
};

const settingsFile = (): string => join(configDir(), 'config.json');

export function findSetting(name: string): keyof Settings | undefined {
  return (Object.keys(SETTING_VALUES) as (keyof Settings)[]).find(
    (key) => key.toLowerCase() === name.trim().toLowerCase(),
  );
}

/** As people type it: in any letter case, and a number or a switch in quotes too. */
function parseValue(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const text = value.trim().toLowerCase();
  return /^(true|false|\d+)$/.test(text) ? JSON.parse(text.replace(/^0+\B/, '')) : text;
}

/** A name or a value that rw does not understand is an error: a default in its place could send what the user holds back. */
export function readSettings(): Settings {
  const file = settingsFile();
  const settings: Record<string, unknown> = {};
  for (const [name, given] of Object.entries(readStored(v.looseObject({}), file) ?? {})) {
    if (name.toLowerCase() === 'version') continue;
    const refuse = (why: string): UserError =>
      new UserError(`cannot use ${file}: ${why}. Mend the file, or move it away.`);
    const [key, value] = [findSetting(name), parseValue(given)];
    if (!key)
      throw refuse(`there is no setting "${name.slice(0, 60)}", only ${Object.keys(SETTING_VALUES).join(', ')}`);
    if (!v.is(Settings.entries[key], value))
      throw refuse(`its field "${key}" is not valid: give ${SETTING_VALUES[key]}`);
    if ((settings[key] ??= value) !== value) throw refuse(`it sets ${key} twice`);
  }
  return v.parse(Settings, settings);
}

export async function writeSetting(key: keyof Settings, text: string): Promise<void> {
  const value = parseValue(text);
  if (!v.is(Settings.entries[key], value)) {
    throw new UserError(`${key} cannot be "${text}". Give ${SETTING_VALUES[key]}.`, EXIT.usage);
  }
  await updateStored(settingsFile(), () => ({ ...readSettings(), [key]: value }));
}

/** Whether what is ready goes out at the user's next prompt, which takes `rw setup` as well as the setting. */
export function replaysAtPrompt(): boolean {
  return readSettings().replay !== 'ask' && hasRunSetup();
}
