import { EXIT, UserError } from '../base/errors.js';
import { table } from '../base/text.js';
import { print } from '../gate/show.js';
import { findSetting, readSettings, SETTING_VALUES, writeSetting, type Settings } from '../user/settings.js';
import { requireWritableHome } from './shared/terminal.js';

const KEYS = Object.keys(SETTING_VALUES) as (keyof Settings)[];

const WHAT_TURN_ALLOWS = [
  'An agent can now push without you: at the end of its turn, its routine pushes go to the trusted remote of a trusted',
  'repository, with your credentials, though its sandbox has no network. Nobody sees them first, and they may start a',
  'deployment. All that is held still waits for your yes. To limit the branches: rw init --only. To undo: rw config replay auto.',
];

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
  const now = readSettings()[key];
  print([`${key} is now ${now}.`, ...(now === 'turn' ? WHAT_TURN_ALLOWS : [])]);
}
