import { anyOf } from '../../base/text.js';
import type { Rule } from '../types.js';

const GH_TOKEN = /the token in (?!GH_|GITHUB_)\S+ is invalid/;
const APPLE_CODE = /errSec(?:InteractionNotAllowed|AuthFailed|NotAvailable|MissingEntitlement)/;
const APPLE_CALL = /user interaction is not allowed|SecKeychain\w+:|SecItem\w+ failed|failed to (?:get|store): -?\d+/;
const SECRET_SERVICE = /org\.freedesktop\.secrets|(?:connect to|reach) (?:the )?secret service|connect to cache daemon/;
const PYTHON_KEYRING = /NoKeyringError|KeyringLocked/;
const STORE_THEN_FAILURE =
  /(?:key(?:chain|ring)|secure storage)\b.{0,80}(?:denied|not permitted|unavailable|not available|fail|could not|error)/;
const FAILURE_THEN_STORE = /(?:failed to|could not|cannot|unable to|error).{0,60}\bkey(?:chain|ring)\b/;
const KEYCHAIN = anyOf(
  GH_TOKEN,
  APPLE_CODE,
  APPLE_CALL,
  SECRET_SERVICE,
  PYTHON_KEYRING,
  STORE_THEN_FAILURE,
  FAILURE_THEN_STORE,
);

export const keychain: Rule = {
  triggers: [
    'the token in',
    'errSec',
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
  match: (line) => (KEYCHAIN.test(line) ? { capability: 'credentials', resource: null } : undefined),
};
