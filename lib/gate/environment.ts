// The variables of a program that rw starts. Which ones load code differs for each program, so any that names an exposed path
// stays out. Work that nobody asked for gets only those on the lists below.

import { delimiter, isAbsolute } from 'node:path';
import { sha256 } from '../base/hash.js';
import { unique } from '../base/lists.js';
import { anyOf } from '../base/text.js';
import type { Approval } from './approval.js';
import { isExposed, untilMoreIsExposed } from './exposed.js';
import { exists, stat } from './look.js';
import { pathFolders, safePath } from './programs.js';
import { ownTempDir, tryToCreateIn } from './write.js';

/** These name the user's own services, whose sockets and tickets the system keeps in a temporary folder. */
const SERVICE = /^(SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|KRB5CCNAME|XAUTHORITY|(WAYLAND_)?DISPLAY)$/;
const SESSION = anyOf(
  SERVICE,
  /^(HOME|USER|LOGNAME|SHELL|PATH|PWD|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|WSL\w+|DEVELOPER_DIR|LD_LIBRARY_PATH)$/,
  /^((https?|all|no)_proxy|(NIX_)?SSL_CERT_\w+|CURL_CA_BUNDLE|GIT_HTTP_\w+|GIT_CONFIG_NOSYSTEM|VSCODE_GIT_\w+)$/,
  /^RW_\w+$/,
);
/** Without one of these git would take another way, or be someone else. */
export const ROUTE = /^GIT_(SSH\w*|PROXY_\w+|SSL_\w+|CONFIG_(GLOBAL|SYSTEM))$/;
/** Without one of these a helper finds the user's usual login, or none. */
export const LOGIN =
  /^((GIT|SSH)_ASKPASS|GITHUB_TOKEN|(GH|GITLAB|GLAB|GCM|AWS|CLOUDSDK|OP)_\w+|GNUPGHOME|PASSWORD_STORE_DIR)$/;

/** Where a path starts: not amid a word, and not after a URL's scheme, unless that is `file`. */
const PATH_START = /(?<=^|[\s=,;:'"(@!]|^-\w|\s-\w|file:\/\/)\/(?!\/)/g;

/** Whether one stands anywhere in the text, as in `--require /tmp/a.js`. A path may hold blanks. */
export function namesExposedPath(text: string): boolean {
  return [...text.matchAll(PATH_START)].some(({ index }) => {
    const rest = text.slice(index, index + 1024);
    return unique([rest, ...[/['":\n]/, /[\s,;]/].map((end) => rest.split(end, 1)[0] ?? '')]).some(isExposed);
  });
}

const isSocket = (value = ''): boolean => isAbsolute(value) && stat(value)?.isSocket() === true;

function safeValue(name: string, value: string | undefined): string | undefined {
  if (value === undefined || SERVICE.test(name) || isSocket(value)) return value;
  if (!name.endsWith('PATH')) return namesExposedPath(value) ? undefined : value;
  const kept = pathFolders(value).filter((entry) => isAbsolute(entry) && !isExposed(entry));
  return kept.join(delimiter) || undefined;
}

/** Node and npm keep compiled code in the temporary folder. In a sandbox rw's own is read-only, and Xcode's git needs one. */
function tempDir(): string | undefined {
  if (!exists(ownTempDir())) return undefined;
  return /^E(PERM|ACCES|ROFS)$/.test(tryToCreateIn(ownTempDir()) ?? '') ? process.env.TMPDIR : ownTempDir();
}

export function safeEnv(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const kept = Object.entries({ ...env, PATH: undefined }).map(([name, value]) => [
    name,
    untilMoreIsExposed([name, value], () => safeValue(name, value)),
  ]);
  const TMPDIR = untilMoreIsExposed(['temporary', exists(ownTempDir())], tempDir);
  // An empty PATH would mean the current folder.
  const PATH = safePath().join(delimiter) || '/usr/bin:/bin';
  return { ...Object.fromEntries(kept), PATH, NODE_OPTIONS: undefined, NODE_DISABLE_COMPILE_CACHE: '1', TMPDIR };
}

/** After a yes at a terminal: all of these. The recorded folders come first, so that nothing of a project's stands in for ssh or Node. */
export const approvedEnv = ({ givenIn }: Approval, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => ({
  ...(givenIn === 'terminal'
    ? { ...env, PATH: unique([...safePath(), ...pathFolders()]).join(delimiter) }
    : safeEnv(env)),
  RW_DISABLE: '1',
});

export const isChoice = (name: string): boolean => ROUTE.test(name) || LOGIN.test(name);
export const isOfSession = (name: string): boolean => SESSION.test(name);

const withheld: NodeJS.ProcessEnv = {};

/** A process that does work which nobody asked for starts with this. `own` are the variables that rw itself reads. */
export function keepToShortList(own: readonly string[] = []): void {
  for (const [name, value] of Object.entries(process.env)) {
    if (own.includes(name) || isOfSession(name) || isChoice(name) || isSocket(value)) continue;
    withheld[name] = value;
    delete process.env[name];
  }
}

/** All of the shell's variables, for looking at. */
export const shellEnv = (): NodeJS.ProcessEnv => ({ ...withheld, ...process.env });

/** Enough to tell two values apart, and too short to give a secret away. */
export const shortHash = (value = ''): string => sha256(value).slice(0, 4);
