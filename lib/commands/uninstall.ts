import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { attempt } from '../base/errors.js';
import { abbreviateHome, configDir, dataDir, isWithin, lineage, stateDir } from '../base/paths.js';
import { storeOf } from '../fetch/store.js';
import { exists, listFolder } from '../gate/look.js';
import { print } from '../gate/show.js';
import { remove, removeIfEmpty } from '../gate/write.js';
import { isGrantOwner } from '../install/ledger-format.js';
import { ownersIn, readLedger } from '../install/ledger.js';
import { wrappersHome } from '../install/runtime.js';
import { undoChanges, undoneLines } from '../install/undo.js';
import { readTrusts, trustFile } from '../trust/store.js';
import { ledgerFile } from '../user/set-up.js';
import { offerUndo } from './grant/offers.js';
import { listingLines, listQueues } from './shared/listing.js';
import { chooseRepositories } from './shared/select.js';
import { requireWritableHome } from './shared/terminal.js';

function removeEmptyFolders(folder: string): void {
  for (const step of [folder, ...lineage(dirname(folder)).filter((above) => isWithin(dirname(above), homedir()))]) {
    removeIfEmpty(step);
  }
}

export async function uninstall(): Promise<void> {
  requireWritableHome('rw uninstall');
  const wasInstalled = exists(dataDir()) || exists(trustFile()) || ownersIn(readLedger()).length > 0;
  const unpushed = await listQueues(chooseRepositories(true));
  if (unpushed.length > 0) {
    print([
      'This has NOT gone out. It stays queued in its repository, and nothing will replay it now:',
      ...unpushed.flatMap(listingLines),
      'To send it, use git push there, or rw-flush while the package is installed.',
    ]);
  }
  await offerUndo();
  // A grant that stays keeps its line in info/exclude, or the next `git add -A` would commit this machine's paths.
  print(undoneLines(await undoChanges((owner) => !isGrantOwner(owner), { keepsCommitted: true })));
  for (const { commonDir } of attempt(readTrusts) ?? []) attempt(() => remove(storeOf(commonDir)));
  // The marks say which queued commands have already been started, so they last as long as those do.
  const kept = ['log.jsonl', ...(unpushed.length > 0 ? ['repositories'] : [])];
  const state = listFolder(stateDir())
    .filter((name) => !kept.includes(name))
    .map((name) => join(stateDir(), name));
  for (const path of [
    wrappersHome(),
    dataDir(),
    trustFile(),
    ...(ownersIn(readLedger()).length === 0 ? [ledgerFile()] : []),
    ...state,
  ])
    remove(path);
  [dirname(wrappersHome()), dataDir(), configDir(), stateDir()].forEach(removeEmptyFolders);
  const left = [configDir(), stateDir()].filter((folder) => listFolder(folder).length > 0).map(abbreviateHome);
  print([
    wasInstalled
      ? 'Removed the wrappers, the hooks and all trust. Open tabs and running agents need a restart.'
      : 'No wrappers, hooks or trust were installed.',
    ...(left.length > 0 ? [`Your settings and log, if you want them, are still in ${left.join(' and ')}.`] : []),
    'To remove the package too: npm uninstall -g rw-flush',
  ]);
}
