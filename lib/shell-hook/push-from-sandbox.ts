import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { restoreVariables } from '../base/aside.js';
import { swallow } from '../base/debug.js';
import { packageRoot } from '../base/paths.js';
import { linesOf } from '../base/text.js';
import { withScratch } from '../gate/scratch.js';
import { say } from '../gate/show.js';
import { writeWrappers } from '../install/wrappers.js';
import type { AutoPush } from '../operations/push/auto-push.js';
import { untilDeadline } from '../replay/background.js';

/** Inside a sandbox the push is tried as the wrapper would try it, and so is queued if it is blocked. */
export function pushFromSandbox({ remote, branch, setUpstream }: AutoPush): Promise<void> {
  restoreVariables();
  return withScratch(async (folder) => {
    const file = join(folder, 'output');
    const output = openSync(file, 'a');
    const push = ['push', ...(setUpstream ? ['--set-upstream'] : []), '--', remote, `${branch}:${branch}`];
    const [wrapper = ''] = writeWrappers(join(folder, 'bin'), packageRoot, { only: ['git'] });
    const env = {
      ...process.env,
      GIT_TERMINAL_PROMPT: '0',
      GIT_INDEX_FILE: undefined,
      RW_RUN: undefined,
      RW_VIA: undefined,
    };
    const child = spawn(join(folder, 'bin', wrapper), push, { env, stdio: ['ignore', output, output], detached: true });
    const hasFinished = await untilDeadline(once(child, 'exit').catch(swallow));
    const lines = linesOf(readFileSync(file, 'utf8'));
    const advice = lines.filter((line) => line.startsWith('rw: ')).map((line) => line.slice(4));
    if (!hasFinished)
      say('autoPush is still under way, and ends with this sandbox. git status will tell whether it arrived.');
    else say(...(advice.length > 0 ? advice : lines.map((line) => `autoPush: ${line.trim()}`)));
  });
}
