import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { attempt, EXIT, UserError } from '../base/errors.js';
import { configDir, wrappersDir } from '../base/paths.js';
import { readStored, updateStored, Version } from './stored.js';

const Settings = v.object({
  replay: v.optional(v.picklist(['auto', 'ask']), 'auto'),
  queuedExitCode: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(255)), EXIT.queued),
  autoPush: v.optional(v.boolean(), false),
});
export type Settings = v.InferOutput<typeof Settings>;

export const SETTING_VALUES: Record<keyof Settings, string> = {
  replay: 'auto or ask',
  queuedExitCode: 'a whole number from 0 to 255',
  autoPush: 'true or false',
};

export const isDisabled = (): boolean => (process.env.RW_DISABLE || '0') !== '0';

const settingsFile = (): string => join(configDir(), 'config.json');

export function readSettings(): Settings {
  const stored = readStored(v.object({ version: v.optional(Version), ...Settings.entries }), settingsFile());
  return v.parse(Settings, stored ?? {});
}

export async function writeSetting(key: keyof Settings, text: string): Promise<void> {
  const value: unknown = attempt(() => JSON.parse(text)) ?? text;
  if (!v.is(Settings.entries[key], value)) {
    throw new UserError(`${key} cannot be "${text}". Give ${SETTING_VALUES[key]}.`, EXIT.usage);
  }
  await updateStored(settingsFile(), () => ({ ...readSettings(), [key]: value }));
}

/** Whether what is ready goes out at the user's next prompt, which takes `rw setup` as well as the setting. */
export function replaysAtPrompt(): boolean {
  return readSettings().replay === 'auto' && existsSync(wrappersDir());
}
