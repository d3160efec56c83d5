import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { configDir, dataDir, isWithin, lineage, packageRoot, stateDir } from '../base/paths.js';
import { pathFolders } from '../gate/environment.js';
import { isExecutable, listFolder, lstat, realPath } from '../gate/look.js';
import type { Capability } from './needs.js';

export type Grantable = { value: string } | { refusal: string };

const HOST = /^(?=.{1,253}$)[a-z0-9_]([a-z0-9_-]*[a-z0-9])?(\.[a-z0-9_]([a-z0-9_-]*[a-z0-9])?)*$/i;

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
    String.raw`\.(bash|z|git|vim|emacs|oh-my|tmux|vscode|cursor|codex|claude|gemini|husky|x|ipython|jupyter)[^/]*`,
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

function refusePath(path: string): string | undefined {
  const home = realPath(homedir());
  if (isWithin(home.toLowerCase(), path.toLowerCase())) return 'that would open the whole home folder';
  const guarded = 'that place holds keys, start-up files or programs';
  const overlaps = (other: string): boolean => isWithin(other, path) || isWithin(path, other);
  const { ZDOTDIR, XDG_CONFIG_HOME, CODEX_HOME, GNUPGHOME } = process.env;
  const inUse = [
    ...pathFolders(),
    configDir(),
    dataDir(),
    stateDir(),
    packageRoot,
    ZDOTDIR,
    XDG_CONFIG_HOME,
    CODEX_HOME,
    GNUPGHOME,
  ]
    .flatMap((folder) => (folder && isAbsolute(folder) ? realPath(folder) : []))
    .filter((folder) => !isWithin(home, folder));
  if (inUse.some(overlaps)) return guarded;
  const inHome = isWithin(path, home);
  const name = inHome ? relative(home, path).toLowerCase() : path;
  if (inHome && PACKAGE_CACHE.test(name)) return undefined;
  if (
    inHome
      ? SHARED_BY_MANY.test(name)
      : lineage(path.replace(VOLUME, '') || '/').length < (VOLUME.test(path) ? 2 : 3) || path === '/private/tmp'
  )
    return 'too many programs share that folder';
  if (inHome ? GUARDED.test(name) : SYSTEM.test(path)) return guarded;
  const inRepository = lineage(path).some((folder) => !isWithin(home, folder) && lstat(join(folder, '.git')));
  return inRepository || name.split('/').some((part) => GUARDED_NAME.test(part)) || holdsGuardedFile(path)
    ? guarded
    : undefined;
}

function grantablePath(resource: string, isFolder: boolean): Grantable {
  if (!isAbsolute(resource) || /[*?[\]{}$\p{Cc}]/u.test(resource)) return { refusal: 'it is not a plain, full path' };
  // These two folders hold programs beside their caches.
  const target = realPath(resource.replace(/\/\.npm$/, '$&/_cacache').replace(/\/(share|Library)\/pnpm$/, '$&/store'));
  // A package manager writes all over its cache, so one denied file stands for the whole of it.
  const cache = /^.*?\/(_cacache|pnpm\/store|(\.cache|Library\/Caches)\/[^/]+(?=\/))(?=\/|$)/.exec(target)?.[0];
  const value = cache ?? (isFolder || lstat(target)?.isDirectory() ? target : dirname(target));
  const refusal = /[*?[\]{}$]/.test(value) ? 'it is not a plain, full path' : refusePath(value);
  return refusal ? { refusal } : { value };
}

/** The narrowest value to put on an allow-list for a denial, or why there is no safe one. The input is not trusted. */
export function grantableValue(capability: Capability, resource: string | null, isFolder: boolean): Grantable {
  if (resource === null) return { refusal: 'the output did not name it' };
  if (capability === 'network') {
    return HOST.test(resource) ? { value: resource.toLowerCase() } : { refusal: 'it is not a single host name' };
  }
  if (capability === 'write' || capability === 'read') return grantablePath(resource, isFolder);
  return { refusal: 'a socket leads to a program outside the sandbox' };
}
