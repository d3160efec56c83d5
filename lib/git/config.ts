import { mustSucceed, type Git } from './command.js';

export interface GitSetting {
  scope: string;
  origin: string;
  key: string;
  value: string;
}

export const isTrue = (value = ''): boolean => /^(true|yes|on|-?0*[1-9]\d*)$/i.test(value);
export const isFalse = (value: string | undefined): boolean =>
  value !== undefined && /^(false|no|off|0+|)$/i.test(value);

/** Git's configuration as it stood at one moment, in the order that git reads it. */
export class GitConfig {
  constructor(readonly settings: readonly GitSetting[]) {}

  static async read(git: Git): Promise<GitConfig> {
    const fields = (await mustSucceed(git(['config', '--list', '--show-scope', '--show-origin', '-z']))).split('\0');
    const settings: GitSetting[] = [];
    for (let index = 0; index + 2 < fields.length; index += 3) {
      const [scope = '', origin = '', pair = ''] = fields.slice(index, index + 3);
      const [key = '', ...value] = pair.split('\n');
      settings.push({
        scope,
        origin: origin.replace(/^file:/, ''),
        key,
        value: value.length ? value.join('\n') : 'true',
      });
    }
    return new GitConfig(settings);
  }

  all(key: string): string[] {
    return this.settings.filter((setting) => setting.key === key).map((setting) => setting.value);
  }

  /** A list in which an empty value clears what came before it. */
  list(key: string): string[] {
    const values = this.all(key);
    return values.slice(values.lastIndexOf('') + 1);
  }

  get(key: string): string | undefined {
    return this.all(key).at(-1);
  }

  isOn(key: string): boolean {
    return isTrue(this.get(key));
  }

  /** The settings `section.<name>.variable`, as [name, value]. */
  named(section: string, variable: string): [string, string][] {
    return this.settings
      .filter(({ key }) => key.startsWith(`${section}.`) && key.slice(section.length + 1).endsWith(`.${variable}`))
      .map(({ key, value }) => [key.slice(section.length + 1, -variable.length - 1), value]);
  }
}

/** Hands settings to git through the environment, so that a credential among them reaches no file and no `ps`. */
export function settingsAsEnv(settings: readonly (readonly [string, string])[]): NodeJS.ProcessEnv {
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { GIT_CONFIG_COUNT: String(settings.length), ...Object.fromEntries(pairs) };
}
