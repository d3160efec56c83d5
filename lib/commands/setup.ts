import { errorMessage, EXIT } from '../base/errors.js';
import { print, say } from '../base/output.js';
import { abbreviateHome, wrappersDir } from '../base/paths.js';
import { addBlock } from '../install/edit.js';
import { installWrappers } from '../install/runtime.js';
import { startupFiles } from '../install/shells.js';
import { checkWrappable, findSupervisingShell, NO_SUPERVISING_SHELL } from '../install/wrappers.js';
import { requireWritableHome } from './shared/terminal.js';

export async function setup({ wrap = [] }: { wrap?: string[] }): Promise<void> {
  wrap.forEach(checkWrappable);
  requireWritableHome('rw setup');
  const tools = installWrappers(wrap);
  print([`Wrapped ${tools.join(', ')} in ${abbreviateHome(wrappersDir())}.`]);
  if (!findSupervisingShell(process.platform)) say(NO_SUPERVISING_SHELL);
  const changed: string[] = [];
  for (const { file, line } of await startupFiles()) {
    try {
      if (await addBlock('setup', file, { body: [line], comment: 'hash', position: 'end' }))
        changed.push(abbreviateHome(file));
    } catch (error) {
      say(
        `could not change ${abbreviateHome(file)}: ${errorMessage(error)}`,
        `add this line at its end yourself: ${line}`,
      );
      process.exitCode = EXIT.failed;
    }
  }
  print([
    changed.length > 0 ? `Added a marked block to ${changed.join(', ')}.` : 'No start-up file was changed.',
    'Open tabs and running agents need a restart to see this.',
    'Next: rw init, in each repository whose pushes may replay unasked.',
  ]);
}
