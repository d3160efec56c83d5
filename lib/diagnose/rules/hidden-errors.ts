// Tools that swallow the system's error, and say something of their own.

import { addressIn } from '../extract.js';
import type { Rule, RuleMatch } from '../types.js';

const NETWORK = { capability: 'network', wording: 'vague' } as const;
const WORDINGS: [trigger: string, pattern: RegExp, meaning: Omit<RuleMatch, 'resource'>][] = [
  [
    'can only add regular',
    /(?:error: )?(\S+): can only add regular files/,
    { capability: 'read', detail: 'masked', wording: 'refusal' },
  ],
  [
    'unsupported file type',
    /error: (\S+): unsupported file type/,
    { capability: 'read', detail: 'masked', wording: 'refusal' },
  ],
  [
    'both revision and filename',
    /ambiguous argument '(HEAD)': both revision and filename/,
    { capability: 'read', detail: 'masked', cure: 'put -- after the revisions', wording: 'refusal' },
  ],
  [
    'resource busy',
    /(?:unable to unlink(?: old)?|cannot remove|cannot move '[^']+' to) '([^']+)': Device or resource busy/,
    { capability: 'write', detail: 'protected', wording: 'vague' },
  ],
  ['user exists for', /No user exists for uid/, { capability: 'ipc', wording: 'refusal' }],
  ['uv_os_get_passwd', /uv_os_get_passwd returned ENOENT/, { capability: 'ipc', wording: 'refusal' }],
  ['Vsock', /UtilBindVsockAnyPort/, { capability: 'unix-socket', wording: 'refusal' }],
  ['UtilConnectUnix', /UtilConnectUnix/, { capability: 'unix-socket', wording: 'refusal' }],
  [
    'connect to the Gradle daemon',
    /Could not connect to the Gradle daemon/,
    { capability: 'listen', wording: 'vague' },
  ],
  [
    'to find a',
    /(?:unable|failed) to find an? (?:free|open|available) port/i,
    { capability: 'listen', wording: 'vague' },
  ],
  ['self-attach', /Could not self-attach to current VM/, { capability: 'unix-socket', wording: 'vague' }],
  [
    'certificate verify loc',
    /error setting certificate verify locations:\s+CAfile: (\S+)/,
    { capability: 'read', wording: 'vague' },
  ],
  [
    'fsmonitor_ipc',
    /fsmonitor_ipc__send_query: unspecified error on '([^']+)/,
    { capability: 'unix-socket', wording: 'vague' },
  ],
  ['through socket', /server through socket '([^']+)' \(1\)/, { capability: 'unix-socket', wording: 'refusal' }],
  ['TCP/IP socket', /Can't create TCP\/IP socket \(1\)/, { capability: 'network', wording: 'refusal' }],
  ['no servers could', /no servers could be reached/, NETWORK],
  [
    'temporary directory',
    /accessing temporary directory|no usable temporary directory/i,
    { capability: 'write', detail: 'temp', wording: 'refusal' },
  ],
  ['to tempdir', /unable to write files to tempdir/, { capability: 'write', detail: 'temp', wording: 'refusal' }],
  ['wildcard IP', /usable wildcard IP/, { capability: 'listen', wording: 'refusal' }],
  ['uv_interface_addresses', /uv_interface_addresses returned/, { capability: 'listen', wording: 'refusal' }],
  [
    'native-platform',
    /Failed to load native library 'libnative-platform/,
    { capability: 'write', detail: 'cache', wording: 'refusal' },
  ],
  [
    'directory for lock',
    /Could not create parent directory for lock file (\/.+)/,
    { capability: 'write', detail: 'cache', wording: 'refusal' },
  ],
  [
    'local repository at',
    /Could not create local repository at (\/.+?)(?: ->.*)?$/,
    { capability: 'write', isFolder: true, wording: 'refusal' },
  ],
  ['downloading package', /(?:ConnectionRefused|FailedToOpenSocket|DNS\w+|EAI_\w+) downloading/, NETWORK],
  ['downloading tarball', /(?:ConnectionRefused|FailedToOpenSocket|DNS\w+|EAI_\w+) downloading/, NETWORK],
  ['able to access the url', /Is the computer able to access the url/, NETWORK],
  ['service index', /Unable to load the service index/, NETWORK],
  ['could not reach host', /could not reach host/i, NETWORK],
  ['endpoint URL', /Could not connect to the endpoint URL/, NETWORK],
  ['error sending request', /error sending request for url/, { ...NETWORK, wording: 'ordinary' }],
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
