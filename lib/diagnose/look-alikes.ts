import { pathIn } from './extract.js';

const TEST_TITLE = /^\s*(?:[✓✔√✕×✖●] (?!.*(?:Error|Failed to))|(?:not )?ok \d|# Subtest)/;
const EXPECTED_VALUE = /^\s*(?:[+-]? ?(?:Expected|Received|expected:|actual:)|[+-] +['"])/;
const QUOTED_SOURCE = /^\s*>? *\d+ ?\|/;
const DATABASE =
  /permission denied (?:for|to (?:create|alter|drop|set) (?:database|extension|role|parameter)) ?|InsufficientPrivilege/i;
const SERVICE =
  /code = PermissionDenied|PERMISSION_DENIED|AccessDeniedException\)|is not authorized to|please try again/;
// On Windows EPERM is a file that is in use.
const WINDOWS_PATH = /['" ][A-Z]:\\/;
// Every ordinary user is refused a port below 1024, with EACCES.
const LOW_PORT = /(?::|port |', )(?:[1-9]\d{0,2}|10[01]\d|102[0-3])\b(?![.:]\d)/;

// zsh says this of every job that it starts with &, and starts it all the same.
const NICE = /nice\(\d+\) failed/;

// Xcode's git shim says these in a sandbox, and then runs git all the same.
const XCODE_NOISE = /xcrun_db|DVT(?:FilePathFSEvents|DeveloperPaths)|warning: confstr\(\) failed/;

const isLowPort = (line: string): boolean =>
  /EACCES|permission denied/i.test(line) && LOW_PORT.test(/\b(?:listen|bind).*/i.exec(line)?.[0] ?? '');

// On macOS the top of the disk and the system's own folders are read-only for everyone.
const SEALED = /^\/(?:(?!(?:tmp|Users|home|workspaces?)$)[^/]+\/?$|System\/(?!Volumes)|usr\/(?:s?bin|libexec)\/)/;

const isSealed = (line: string): boolean => /EROFS|read-only file/i.test(line) && SEALED.test(pathIn(line) ?? '');

/** A line that only talks about an error, or whose refusal is plainly someone else's. */
export function isLookAlike(line: string): boolean {
  return (
    [TEST_TITLE, EXPECTED_VALUE, QUOTED_SOURCE, DATABASE, SERVICE, WINDOWS_PATH, NICE, XCODE_NOISE].some((one) =>
      one.test(line),
    ) ||
    isLowPort(line) ||
    isSealed(line)
  );
}
