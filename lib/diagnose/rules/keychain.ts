import { anyOf } from '../../base/text.js';
import type { Rule } from '../types.js';

const GH_TOKEN = /the token in (?!GH_|GITHUB_)\S+ is invalid/;
const APPLE_CODE = /errSec(?:InteractionNotAllowed|AuthFailed|NotAvailable|MissingEntitlement)/;
const APPLE_CALL =
  /user interaction is not allowed|SecKeychain\w+:|CSSM_\w+\(|CSSMERR_|SecItem\w+ failed|failed to (?:get|store): -?\d+/;
const SECRET_SERVICE = /org\.freedesktop\.secrets|(?:connect to|reach) (?:the )?secret service|connect to cache daemon/;
const PYTHON_KEYRING = /NoKeyringError|KeyringLocked/;
const STORE_THEN_FAILURE =
  /(?:key(?:chain|ring)|secure storage)\b.{0,80}(?:denied|not permitted|unavailable|not available|fail|could not|error)/;
const FAILURE_THEN_STORE = /(?:failed to|could not|cannot|unable to|error).{0,60}\bkey(?:chain|ring)\b/;
const ONE_PASSWORD = /(?:couldn't|cannot|could not) connect to (?:the )?1Password|connecting to desktop app/;
const NO_ITEM = /item could not be found|not found in (?:the )?key(?:chain|ring)|No module named|\/keyrings\//i;
const KEYCHAIN = anyOf(
  GH_TOKEN,
  APPLE_CODE,
  APPLE_CALL,
  SECRET_SERVICE,
  PYTHON_KEYRING,
  ONE_PASSWORD,
  STORE_THEN_FAILURE,
  FAILURE_THEN_STORE,
);

export const keychain: Rule = {
  triggers: [
    'the token in',
    'errSec',
    'CSSM',
    '1Password',
    'desktop app',
    'interaction is not',
    'SecItem',
    'keychain',
    'keyring',
    'failed to get:',
    'failed to store:',
    'freedesktop.secrets',
    'secret service',
    'cache daemon',
    'secure storage',
  ],
  match(line) {
    // A keychain that answers "no such item" was reached.
    if (!KEYCHAIN.test(line) || NO_ITEM.test(line)) return undefined;
    return { capability: 'credentials', resource: null, wording: 'refusal' };
  },
};
