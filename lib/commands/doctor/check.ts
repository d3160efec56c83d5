import type { GitConfig } from '../../git/config.js';
import type { Repository } from '../../git/repository.js';

export interface Check {
  name: string;
  status: 'ok' | 'blocked' | 'warn';
  detail: string;
}

export interface Here {
  repository: Repository;
  config: GitConfig;
}

/** Shows the first of the problems that applies. */
export function firstProblem(name: string, works: string, ...problems: (string | false | undefined)[]): Check {
  const problem = problems.find(Boolean);
  return problem ? { name, status: 'warn', detail: problem } : { name, status: 'ok', detail: works };
}
