import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { configDir } from '../base/paths.js';
import { readStored } from './stored.js';

/** Every change that rw has made to a file of the user's, with just enough to undo it and none of the file's text. */
export const ledgerFile = (): string => join(configDir(), 'installed.json');

export const SETUP_OWNER = 'setup';

/** Whether a shell's start-up file has the prompt hook. The wrappers show nothing, since `rw agents` installs those too. */
export function hasRunSetup(): boolean {
  const Owners = v.object({ changes: v.array(v.object({ owner: v.string() })) });
  return attempt(() => readStored(Owners, ledgerFile()))?.changes.some(({ owner }) => owner === SETUP_OWNER) ?? false;
}

/** The hosts that a plain y granted to this agent here. That y was for installing, and not for publishing. */
export function hostsForInstalling(commonDir: string, agent: string): string[] {
  const Grant = v.looseObject({ values: v.array(v.string()) });
  const { grants = [] } = attempt(() => readStored(v.object({ grants: v.array(Grant) }), ledgerFile())) ?? {};
  return grants
    .filter(
      (one) => one.repository === commonDir && one.agent === agent && one.kind === 'host' && one.isAsked === false,
    )
    .flatMap(({ values }) => values);
}
