import { runningAgent } from '../agents/index.js';
import { subjectOf } from '../diagnose/extract.js';
import type { Suspicion } from '../diagnose/types.js';
import { say } from '../gate/show.js';
import { findRepository } from '../git/repository.js';
import { keepAdvice } from '../queue/last-advice.js';
import { keepTold, type Topic } from '../queue/told.js';

/** Says it, and keeps a copy for the agent's hook: the agent may cut it off, or send it through `head`. */
export function tellAgent(...lines: string[]): void {
  say(...lines);
  const repository = lines.length > 0 && runningAgent()?.hooks && findRepository();
  if (repository) keepAdvice(repository, lines);
}

export const topicOf = ({ capability, resource }: Suspicion): Topic => ({
  about: capability,
  resource: subjectOf(resource),
});

/** Records what is being reported, so that an outer wrapper or a hook does not repeat it. */
export function noteTold(topics: readonly Topic[]): void {
  const repository = topics.length > 0 && findRepository();
  if (repository) keepTold(repository, topics);
}
