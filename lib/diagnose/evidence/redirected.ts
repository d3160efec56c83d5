import { homedir } from 'node:os';
import { join } from 'node:path';
import { showPath } from '../../access/match.js';
import { exists } from '../../gate/look.js';
import type { Finding } from '../types.js';

/** For each folder that Cursor redirects: the variable that it sets, and the folder's name among the user's caches. */
const REDIRECTS = [
  { folder: '/playwright', variable: 'PLAYWRIGHT_BROWSERS_PATH', name: 'ms-playwright' },
  { folder: '/puppeteer', variable: 'PUPPETEER_CACHE_DIR', name: 'puppeteer' },
  { folder: '/cypress', variable: 'CYPRESS_CACHE_FOLDER', name: 'Cypress' },
];

/** Where the user has the real cache, pointing the tool back at it takes no permission. */
export function withRealCache(finding: Finding): Finding {
  const redirect =
    finding.detail === 'redirected' && REDIRECTS.find(({ folder }) => finding.resource?.includes(folder));
  if (!redirect) return finding;
  const real = ['.cache', 'Library/Caches'].map((caches) => join(homedir(), caches, redirect.name)).find(exists);
  return real ? { ...finding, cure: `${redirect.variable}=${showPath(real)} points it at the user's own` } : finding;
}
