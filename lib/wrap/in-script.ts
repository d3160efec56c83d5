import { basename } from 'node:path';
import { lookAt } from '../agents/launch.js';

/** Between a wrapper's Node and whoever typed the command are the runner and a subshell or two. */
const GENERATIONS = 6;

/** A shell that was given a file, and no `-c`. */
function runsScript([program = '', ...args]: readonly string[]): boolean {
  const first = args.findIndex((word) => word !== '' && !word.startsWith('-'));
  const isShell = /^(ba|da|z|k)?sh$/.test(basename(program));
  const isOwn = /\/hooks\/runner\.sh$|\/\.?rw-flush\/(bin\/)?[^/]+$/.test(args[first] ?? '');
  return isShell && first >= 0 && !isOwn && !args.slice(0, first).some((word) => /^-[a-z]*c/.test(word));
}

/** Whether a script, and not the agent's own line, has run this command. Where the system does not say, it may have. */
export async function mayBeInScript({
  npm_lifecycle_event: npmScript,
  MAKELEVEL,
}: NodeJS.ProcessEnv): Promise<boolean> {
  if (npmScript || MAKELEVEL) return true;
  for (let pid = process.ppid, step = 0; pid > 0 && step < GENERATIONS; step++) {
    const { parent, words } = await lookAt(pid);
    if (runsScript(words) || (step === 0 && words.length === 0)) return true;
    // Stop at the agent's own shell, or at the agent if zsh has become its last command. A script may have started the agent.
    if (!/sh$/.test(words[0] ?? '') || words.slice(1, 5).some((word) => /^-[a-z]*c$/.test(word))) return false;
    pid = parent;
  }
  return false;
}
