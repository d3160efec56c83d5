import { inProject, UNPACKED } from '../in-project.js';
import type { Cache, Tool } from '../types.js';

export const PLAYWRIGHT_CACHE: Cache = {
  path: /\/(\.cache|Caches)\/ms-playwright(\/|$)/,
  ...inProject("Playwright's browsers", 'playwright', { PLAYWRIGHT_BROWSERS_PATH: UNPACKED }),
};

export const playwrightTool: Tool = {
  names: ['playwright'],
  isWrapped: true,
  onlyReads: () => ['-h'],
  caches: [PLAYWRIGHT_CACHE],
};
