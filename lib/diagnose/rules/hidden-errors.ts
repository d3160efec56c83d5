// Tools that swallow the system's error, and say something of their own.

import { addressIn } from '../extract.js';
import type { Rule, Suspicion } from '../types.js';

const NETWORK = { capability: 'network', weak: true } as const;
const WORDINGS: [trigger: string, pattern: RegExp, meaning: Omit<Suspicion, 'resource'>][] = [
  [
    'can only add regular',
    /(?:error: )?(\S+): can only add regular files/,
    { capability: 'read', detail: 'masked', isRare: true },
  ],
  ['unsupported file type', /error: (\S+): unsupported file type/, { capability: 'read', detail: 'masked' }],
  [
    'certificate verify loc',
    /error setting certificate verify locations:\s+CAfile: (\S+)/,
    { capability: 'read', weak: true },
  ],
  [
    'fsmonitor_ipc',
    /fsmonitor_ipc__send_query: unspecified error on '([^']+)/,
    { capability: 'unix-socket', weak: true },
  ],
  ['through socket', /server through socket '([^']+)' \(1\)/, { capability: 'unix-socket', isRare: true }],
  ['process list', /Cannot get process list/, { capability: 'ipc', isRare: true }],
  ['FSEvents', /Error starting FSEvents stream/, { capability: 'ipc', isRare: true }],
  ['TCP/IP socket', /Can't create TCP\/IP socket \(1\)/, { capability: 'network', isRare: true }],
  ['no servers could', /no servers could be reached/, NETWORK],
  [
    'temporary directory',
    /accessing temporary directory|no usable temporary directory/i,
    { capability: 'write', detail: 'temp', isRare: true },
  ],
  ['to tempdir', /unable to write files to tempdir/, { capability: 'write', detail: 'temp', isRare: true }],
  ['wildcard IP', /usable wildcard IP/, { capability: 'listen', isRare: true }],
  ['uv_interface_addresses', /uv_interface_addresses returned/, { capability: 'listen', isRare: true }],
  ['native-platform', /Failed to load native library 'libnative-platform/, { capability: 'write', detail: 'cache' }],
  [
    'directory for lock',
    /Could not create parent directory for lock file (\/.+)/,
    { capability: 'write', detail: 'cache' },
  ],
  [
    'local repository at',
    /Could not create local repository at (\/.+?)(?: ->.*)?$/,
    { capability: 'write', isFolder: true },
  ],
  ['is not writable', /(\/[^\s'"]+)['"]? is not writable/, { capability: 'write', weak: true }],
  ['open database file', /unable to open database file/, { capability: 'write', weak: true }],
  ['downloading package', /(?:ConnectionRefused|FailedToOpenSocket|DNS\w+|EAI_\w+) downloading/, NETWORK],
  ['downloading tarball', /(?:ConnectionRefused|FailedToOpenSocket|DNS\w+|EAI_\w+) downloading/, NETWORK],
  ['able to access the url', /Is the computer able to access the url/, NETWORK],
  ['service index', /Unable to load the service index/, NETWORK],
  ['could not reach host', /could not reach host/i, NETWORK],
  ['endpoint URL', /Could not connect to the endpoint URL/, NETWORK],
  ['error sending request', /error sending request for url/, { ...NETWORK, needsProof: true }],
];

export const hiddenErrors: Rule = {
  triggers: WORDINGS.map(([trigger]) => trigger),
  match(line) {
    for (const [, pattern, meaning] of WORDINGS) {
      const found = pattern.exec(line);
      if (found)
        return { ...meaning, ...(meaning.capability === 'network' ? addressIn(line) : { resource: found[1] ?? null }) };
    }
    return undefined;
  },
};
