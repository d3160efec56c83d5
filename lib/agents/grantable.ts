import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { configDir, dataDir, isWithin, lineage, packageRoot, stateDir } from '../base/paths.js';
import { pathFolders } from '../gate/environment.js';
import { exposedFolders } from '../gate/exposed.js';
import { isExecutable, listFolder, lstat, realPath } from '../gate/look.js';
import type { GrantNeed } from './cures.js';

type Grantable = { value: string; isUnusual?: boolean } | { refusal: string };

const HOST = /^(?=.{1,253}$)[a-z0-9_]([a-z0-9_-]*[a-z0-9])?(\.[a-z0-9_]([a-z0-9_-]*[a-z0-9])?)*$/i;

const SYSTEM =
  /^\/(private\/)?(bin|boot|dev|etc|lib\w*|nix|opt|proc|root|run|sbin|snap|sys|usr|home|Users|var(?!\/(tmp|cache)\/)|Applications|Library|System)(\/|$)/i;

// A whole disk, or the folder that disks appear in.
const VOLUME = /^\/(Volumes|mnt|media(\/[^/]+)?)(\/[^/]+)?(?=\/|$)/i;

// Below the home folder, in lower case. The first match decides.
const PACKAGE_CACHE = /^(\.npm\/_cacache|(\.local\/share|library)\/pnpm\/store|\.cargo\/registry|go\/pkg\/mod)(\/|$)/;
const OWN_FOLDER = /^(\.cache|\.local\/state|library\/(caches|logs))\/[^/]/;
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

function holdsRepository(folder: string): boolean {
  const known = [process.cwd(), ...exposedFolders()].filter((one) => isWithin(one, folder));
  return [...known, ...listFolder(folder).map((name) => join(folder, name))].some((one) => lstat(join(one, '.git')));
}

function refusePath(path: string, isKnown: boolean): string | undefined {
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

/** A list of bad places is never whole, so only these are proposed without an explicit choice. */
function isUsual(path: string): boolean {
  const name = relative(realPath(homedir()), path).toLowerCase();
  return PACKAGE_CACHE.test(name) || OWN_FOLDER.test(name);
}

/** The folder that one denied path stands for. */
function folderFor(resource: string, isFolder: boolean): string {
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

function grantablePath(resource: string, { capability, isFolder = false, isKnown = false }: GrantNeed): Grantable {
  const isPlain = (path: string): boolean => isAbsolute(path) && !/[*?[\]{}$\p{Cc}]/u.test(path);
  const value = !isPlain(resource) ? resource : isKnown ? realPath(resource) : folderFor(resource, isFolder);
  if (!isPlain(value)) return { refusal: 'it is not a plain, full path' };
  if (resource === join(homedir(), '.cache') && !lstat(resource))
    return { refusal: "it does not exist. Create it, and the next denial names the tool's own folder in it" };
  // rw's own folders are the only known ones that are asked for to be read.
  const refusal = isKnown && capability === 'read' ? undefined : refusePath(value, isKnown);
  return refusal ? { refusal } : { value, isUnusual: !isKnown && !isUsual(value) };
}

function judge(need: GrantNeed): Grantable {
  const { capability, resource } = need;
  if (resource === null) return { refusal: 'the output did not name it' };
  if (capability === 'network') {
    return HOST.test(resource) ? { value: resource.toLowerCase() } : { refusal: 'it is not a single host name' };
  }
  if (capability === 'write' || capability === 'read') return grantablePath(resource, need);
  return { refusal: 'a socket leads to a program outside the sandbox' };
}

const judged = new WeakMap<GrantNeed, Grantable>();

/**
 * The narrowest value to put on an allow-list for a denial, or why there is no safe one. The input is not trusted. A need
 * is judged once, so a link that is swapped while the user reads cannot change what their yes covers.
 */
export function grantableValue(need: GrantNeed): Grantable {
  const grantable = judged.get(need) ?? judge(need);
  judged.set(need, grantable);
  return grantable;
}
