import type { Obstacle } from '../../agents/types.js';
import type { GitConfig } from '../../git/config.js';
import type { Repository } from '../../git/repository.js';

export interface Check {
  name: string;
  status: 'ok' | 'blocked' | 'warn' | 'not-tried';
  detail: string;
  /** What the user should do about it. The first one becomes the doctor's last line. */
  cure?: string;
}

export interface CurrentRepository {
  repository: Repository;
  config: GitConfig;
}

/** Shows the first of the problems that applies. */
export function firstProblem(name: string, works: string, ...problems: (Obstacle | false | undefined)[]): Check {
  const found = problems.find(Boolean);
  return found
    ? { name, status: 'warn', detail: `${found.problem}: ${found.cure}`, cure: found.cure }
    : { name, status: 'ok', detail: works };
}
