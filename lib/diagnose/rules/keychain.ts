import type { Rule } from '../types.js';

const KEYCHAIN =
  /the token in (?!GH_|GITHUB_)\S+ is invalid|errSec(?:InteractionNotAllowed|AuthFailed|NotAvailable|MissingEntitlement)|user interaction is not allowed|SecKeychain\w+:|SecItem\w+ failed|failed to (?:get|store): -?\d+|org\.freedesktop\.secrets|(?:connect to|reach) (?:the )?secret service|connect to cache daemon|NoKeyringError|KeyringLocked|(?:key(?:chain|ring)|secure storage)\b.{0,80}(?:denied|not permitted|unavailable|not available|failed|failure|could not|error)|(?:failed to|could not|cannot|unable to|error).{0,60}\bkey(?:chain|ring)\b/i;

export const keychain: Rule = {
  triggers:
    'the token in|errSecI|errSecA|errSecN|errSecM|interaction is not|SecItem|keychain|keyring|failed to get:|failed to store:|freedesktop.secrets|secret service|secure storage'.split(
      '|',
    ),
  match: (line) => (KEYCHAIN.test(line) ? { capability: 'credentials', resource: null } : undefined),
};
