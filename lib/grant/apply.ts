// Writing what the user said yes to.

import { errorMessage } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { makeFolder, removeIfEmpty } from '../gate/write.js';
import { makeProjectCaches } from '../tools/project.js';
import type { Draft } from './draft.js';
import { keepOutOfGit } from './out-of-git.js';
import { missingFolders, putSettingsText, readSettingsText } from './settings-file.js';
import { saveFileRecord } from './store.js';
import { tryOut, type Outcome } from './trial.js';
import type { Workplace } from './workplace.js';

/** All of one agent's files are written, or none stays changed. */
export async function applyDrafts(drafts: readonly Draft[], workplaces: readonly Workplace[]): Promise<Outcome> {
  const shares = drafts.flatMap((draft) => draft.shares);
  const folders = unique(shares.flatMap(({ grant }) => grant.folders));
  const newFolders = folders.flatMap((folder) => missingFolders(`${folder}/file`));
  const started: Draft[] = [];

  async function write(): Promise<Outcome> {
    const changed = drafts.find(({ path, before }) => readSettingsText(path) !== before);
    if (changed) return { failure: `${abbreviateHome(changed.path)} changed meanwhile. Run rw grant again` };
    for (const folder of folders) makeFolder(folder);
    for (const { grant } of shares) {
      for (const [{ variables }, { project }] of grant.opens)
        if (variables && project) makeProjectCaches(project, variables);
    }
    for (const draft of drafts.filter(({ before, after }) => before !== after)) {
      // The record comes first: taking back what was never written does no harm.
      await saveFileRecord(draft.path, draft.record);
      started.push(draft);
      putSettingsText(draft.path, draft.after);
    }
    return tryOut(workplaces, shares);
  }

  const outcome = await write().catch((error: unknown): Outcome => ({
    failure: errorMessage(error).replace(/\.$/, ''),
  }));
  if (!('failure' in outcome)) {
    for (const draft of drafts) await keepOutOfGit(draft);
    return outcome;
  }
  for (const { path, before, earlier, record } of started) {
    if (readSettingsText(path) !== before) putSettingsText(path, before, record?.created ?? []);
    await saveFileRecord(path, earlier);
  }
  newFolders.sort((one, other) => other.length - one.length).forEach(removeIfEmpty);
  return outcome;
}
