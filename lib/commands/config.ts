import { EXIT, UserError } from '../base/errors.js';
import { print } from '../base/output.js';
import { table } from '../base/text.js';
import { findSetting, readSettings, SETTING_VALUES, writeSetting, type Settings } from '../user/settings.js';
import { requireWritableHome } from './shared/terminal.js';

const KEYS = Object.keys(SETTING_VALUES) as (keyof Settings)[];

export async function config(name: string | undefined, value: string | undefined): Promise<void> {
  if (name === undefined) {
    const settings = readSettings();
    return print(table(KEYS.map((key) => [key, String(settings[key]), `(${SETTING_VALUES[key]})`])));
  }
  const key = findSetting(name);
  if (!key) throw new UserError(`there is no setting "${name}". Choose from ${KEYS.join(', ')}.`, EXIT.usage);
  if (value === undefined) return print([String(readSettings()[key])]);
  requireWritableHome('rw config');
  await writeSetting(key, value);
  print([`${key} is now ${readSettings()[key]}.`]);
}
