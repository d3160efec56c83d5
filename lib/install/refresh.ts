import { join } from 'node:path';
import { attempt } from '../base/errors.js';
import { packageRoot, wrappersDir } from '../base/paths.js';
import { quoteForShell } from '../base/text.js';
import { realPath } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import { isHomeReadOnly } from '../probe/files.js';
import { installHookFiles } from './runtime.js';
import { rewriteWrappers, writeLaunchers } from './wrappers.js';

/**
 * A global upgrade leaves the wrappers of the first two releases in place, and a sandbox can talk to those through /tmp.
 * They are replaced unasked, but only by the package that they start already.
 */
export function refreshInstalledFiles(): void {
  const wrapper = readSmallText(join(realPath(wrappersDir()), 'git'));
  const isOld = wrapper?.includes(`rw_root=${quoteForShell(packageRoot)}`) && wrapper.includes('.start.cjs');
  if (!isOld || isHomeReadOnly()) return;
  attempt(() => {
    const root = installHookFiles();
    writeLaunchers(wrappersDir(), root);
    rewriteWrappers(wrappersDir(), root);
  });
}
