// What the user chose not to have, for each repository.

import { join } from 'node:path';
import * as v from 'valibot';
import { unique } from '../base/lists.js';
import { stateDir } from '../base/paths.js';
import type { Repository } from '../git/repository.js';
import { readStored, updateStored, Version } from '../user/stored.js';

/** For each common git directory, the ids of the items. */
const Declined = v.object({ version: Version, declined: v.record(v.string(), v.array(v.string())) });

const file = (): string => join(stateDir(), 'declined.json');
const readAll = (): Record<string, string[]> => readStored(Declined, file())?.declined ?? {};

export const hostId = (host: string): string => `host ${host.toLowerCase()}`;

export const readDeclined = (commonDir: string): string[] => readAll()[commonDir] ?? [];

export function saveChoices(
  commonDir: string,
  { no = [], yes = [] }: { no?: string[]; yes?: string[] },
): Promise<void> {
  return updateStored(file(), () => {
    const ids = unique([...readDeclined(commonDir), ...no]).filter((id) => !yes.includes(id));
    return { declined: { ...readAll(), [commonDir]: ids } };
  });
}

/** The user refused this host in their agent, so `rw grant` does not ask for it again. */
export const declineHost = ({ commonDir }: Repository, host: string): Promise<void> =>
  saveChoices(commonDir, { no: [hostId(host)] });
