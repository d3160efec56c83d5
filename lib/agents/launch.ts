import { basename } from 'node:path';
import { readSmallText } from '../gate/read.js';
import { runNow } from '../gate/run.js';

/** Between an agent and its hook there are a shell or two. */
const GENERATIONS = 5;

function lookAt(pid: number): { parent: number; words: string[] } {
  const words = readSmallText(`/proc/${pid}/cmdline`)?.split('\0');
  if (words) return { parent: Number(/^PPid:\s*(\d+)/m.exec(readSmallText(`/proc/${pid}/status`) ?? '')?.[1]), words };
  const [parent, ...rest] = runNow(['ps', '-o', 'ppid=,args=', '-p', String(pid)])
    .stdout.trim()
    .split(/\s+/);
  return { parent: Number(parent), words: rest };
}

/** The arguments of the agent that started this hook, whose flags outrank its settings. Undefined if it is not found. */
export function launchArguments(program: RegExp): string[] | undefined {
  for (let pid = process.ppid, step = 0; pid > 1 && step < GENERATIONS; step++) {
    const { parent, words } = lookAt(pid);
    const at = words.slice(0, 2).findIndex((word) => program.test(basename(word)));
    if (at >= 0) return words.slice(at + 1);
    pid = parent;
  }
  return undefined;
}
