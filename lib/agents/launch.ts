import { basename } from 'node:path';
import { readSmallText } from '../gate/read.js';

/** Between an agent and its hook there are a shell or two. */
const GENERATIONS = 5;

export async function lookAt(pid: number): Promise<{ parent: number; words: string[] }> {
  const words = readSmallText(`/proc/${pid}/cmdline`)?.split('\0');
  if (words) return { parent: Number(/^PPid:\s*(\d+)/m.exec(readSmallText(`/proc/${pid}/status`) ?? '')?.[1]), words };
  const { runNow } = await import('../gate/run.js');
  const [parent, ...rest] = runNow(['ps', '-o', 'ppid=,args=', '-p', String(pid)])
    .stdout.trim()
    .split(/\s+/);
  return { parent: Number(parent), words: rest };
}

/** The arguments of the agent that started this hook, whose flags outrank its settings. Undefined if it is not found. */
export async function launchArguments(program: RegExp): Promise<string[] | undefined> {
  for (let pid = process.ppid, step = 0; pid > 1 && step < GENERATIONS; step++) {
    const { parent, words } = await lookAt(pid);
    const at = words.slice(0, 2).findIndex((word) => program.test(basename(word)));
    if (at >= 0) return words.slice(at + 1);
    pid = parent;
  }
  return undefined;
}
