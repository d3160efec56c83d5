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
