// Which folders may be opened at all. A path comes from inside a sandbox, and is not trusted.

import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { configDir, dataDir, isWithin, lineage, packageRoot, stateDir } from '../base/paths.js';
import { isExecutable, listFolder, lstat, realPath } from '../gate/look.js';
import { pathFolders } from '../gate/programs.js';
import { recordedWithin } from '../user/record.js';

const SYSTEM =
  /^\/(private\/)?(bin|boot|dev|etc|lib\w*|nix|opt|proc|root|run|sbin|snap|sys|usr|home|Users|var(?!\/(tmp|cache)\/)|Applications|Library|System)(\/|$)/i;

// A whole disk, or the folder that disks appear in.
const VOLUME = /^\/(Volumes|mnt|media(\/[^/]+)?)(\/[^/]+)?(?=\/|$)/i;

// Below the home folder, in lower case. The first match decides.
const PACKAGE_CACHE = /^(\.npm\/_cacache|(\.local\/share|library)\/pnpm\/store|\.cargo\/registry|go\/pkg\/mod)(\/|$)/;
const SHARED_BY_MANY = /^(\.cache|\.local(\/(share|state))?|library(\/[^/]+)?|desktop|documents|downloads)$/;
const GUARDED = new RegExp(
  `^(${[
    String.raw`\.(ssh|gnupg|aws|azure|kube|docker|config|password-store|pki|gcloud|terraform\.d|m2|gradle|1password|op)`,
    String.raw`\.(bash|z|git|vim|emacs|oh-my|tmux|vscode|husky|x|ipython|jupyter)[^/]*`,
    String.raw`\.(nvm|npm|npm-global|yarn|bun|deno|volta|asdf|cargo|rustup|pyenv|rbenv|sdkman|gem|fnm|dotfiles|agents)`,
    String.raw`\.(profile|login|logout|envrc|env|agent|[^/]*rc|node_modules|node_libraries)`,
    String.raw`\.local/(lib|(share|state)/(keyrings|applications|systemd|fish|bash[^/]*|zsh|zinit|pnpm|mise|fnm|nvim|direnv|uv|pipx|gh))`,
    String.raw`(\.cache|library/caches)/(node|pre-commit|ms-playwright|puppeteer|cypress|p10k[^/]*|gitstatus|zsh|fish|nvim)`,
    String.raw`library/(?!caches/|logs/)[^/]+`,
    'applications|dotfiles',
  ].join('|')})(/|$)`,
);
const GUARDED_NAME =
  /^(\.git|s?bin|\.bin|node_modules|hooks|id_\w+|\.env|\.netrc|\.npmrc)$|\.(pem|key|p12)$|credential|secret|token/i;

function holdsGuardedFile(folder: string): boolean {
  return listFolder(folder).some((name) => GUARDED_NAME.test(name) || isExecutable(join(folder, name)));
}

function holdsRepository(folder: string): boolean {
  const known = [folder, process.cwd(), ...recordedWithin(folder)].filter((one) => isWithin(one, folder));
  return [...known, ...listFolder(folder).map((name) => join(folder, name))].some((one) => lstat(join(one, '.git')));
}

/** `isKnown` is for a cache that the user's own settings or a tool's default name. */
export function refusePath(path: string, isKnown: boolean, agentHomes: readonly string[]): string | undefined {
  const home = realPath(homedir());
  if (isWithin(home.toLowerCase(), path.toLowerCase())) return 'that would open the whole home folder';
  const guarded = 'that place holds keys, start-up files or programs';
  const overlaps = (other: string): boolean =>
    isWithin(other, path.toLowerCase()) || isWithin(path.toLowerCase(), other);
  const { ZDOTDIR, XDG_CONFIG_HOME, GNUPGHOME } = process.env;
  const own = [configDir(), dataDir(), stateDir(), packageRoot];
  const inUse = [...pathFolders(), ...own, ...agentHomes, ZDOTDIR, XDG_CONFIG_HOME, GNUPGHOME]
    .flatMap((folder) => (folder && isAbsolute(folder) ? realPath(folder) : []))
    .filter((folder) => !isWithin(home, folder));
  if (inUse.some((folder) => overlaps(folder.toLowerCase()))) return guarded;
  if (holdsRepository(path)) return 'it holds a repository, whose hooks run outside the sandbox';
  const inHome = isWithin(path, home);
  const name = inHome ? relative(home, path).toLowerCase() : path;
  if (inHome && PACKAGE_CACHE.test(name)) return undefined;
  if (
    inHome
      ? SHARED_BY_MANY.test(name)
      : lineage(path.replace(VOLUME, '') || '/').length < (VOLUME.test(path) ? 2 : 3) || path === '/private/tmp'
  )
    return 'too many programs share that folder';
  if (isKnown) return undefined;
  if (inHome ? GUARDED.test(name) : SYSTEM.test(path)) return guarded;
  const inRepository = lineage(path).some((folder) => !isWithin(home, folder) && lstat(join(folder, '.git')));
  return inRepository || name.split('/').some((part) => GUARDED_NAME.test(part)) || holdsGuardedFile(path)
    ? guarded
    : undefined;
}

/** The folder to grant when this path was denied. */
export function folderFor(resource: string, isFolder: boolean): string {
  // These two folders hold programs beside their caches.
  const target = realPath(resource.replace(/\/\.npm$/, '$&/_cacache').replace(/\/(share|Library)\/pnpm$/, '$&/store'));
  // A package manager writes all over its cache, so one denied file stands for the whole of it.
  const cache =
    /^.*?\/(_cacache|pnpm\/store|\.cargo\/registry|go\/pkg\/mod|(\.cache|Library\/Caches)\/[^/]+(?=\/))(?=\/|$)/.exec(
      target,
    )?.[0];
  // Many tools do not say that it is a folder which they could not make.
  if (/\/(\.cache|Library\/Caches)\/[^/.]+$/.test(target) && !lstat(target)) return target;
  return cache ?? (isFolder || lstat(target)?.isDirectory() ? target : dirname(target));
}
