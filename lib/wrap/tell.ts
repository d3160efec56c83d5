import { runningAgent } from '../agents/index.js';
import { say } from '../gate/show.js';
import { findRepository } from '../git/repository.js';
import { keepAdvice } from '../queue/last-advice.js';

/** Says it, and keeps a copy where the agent may cut it off. */
export function tellAgent(...lines: string[]): void {
  say(...lines);
  const repository = lines.length > 0 && runningAgent()?.cutsOutput && findRepository();
  if (repository) keepAdvice(repository, lines);
}
