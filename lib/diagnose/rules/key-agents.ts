import { anyOf } from '../../base/text.js';
import type { Rule } from '../types.js';

const SSH_AGENT = anyOf(
  /permission denied \([\w,-]*publickey/,
  /error connecting to agent|connection to your authentication agent|ssh_get_authentication_socket/,
);
const SSH_SIGNING = /couldn't get agent socket|couldn't find key in agent|no private key found for/i;
const GPG_AGENT = /(?:connect to|start) (?:the )?(?:gpg-)?agent|no gpg-agent running|signing failed: no agent/;
const OTHER_SIGNER = /1Password: (?:could not connect|failed to fill)|IPC connect call failed|connect to the keyboxd/;
const SIGNING = anyOf(SSH_SIGNING, GPG_AGENT, OTHER_SIGNER);
const KEY_FILE = /(?:couldn't load public key|no private key found for(?: public key)?) "?(~?\/[^":]+)/i;
const NO_KEY = /no secret key|bad passphrase|inappropriate ioctl/i;
const SKIP_CONFIG = `ssh -F ~/.ssh/config (or -F none) skips it; for git, put that in GIT_SSH_COMMAND`;
const GPG_FAILED = /gpg failed to sign/i;

export const keyAgents: Rule = {
  triggers: [
    'publickey',
    'agent',
    'authentication_socket',
    'no private key',
    'load public key',
    '1Password',
    'IPC connect',
    'keyboxd',
    'Bad owner',
    'failed to sign',
  ],
  match(line, { before, after, sshAgentSocket: sshSocket }) {
    if (SSH_AGENT.test(line)) {
      const wording = /publickey/.test(line) ? 'vague' : 'refusal';
      return { capability: 'unix-socket', resource: sshSocket, detail: 'ssh-agent', wording };
    }
    // In a user namespace, root's files seem to belong to nobody.
    const config = /Bad owner or permissions on (\/(?:etc|usr|nix)\/\S+)/.exec(line)?.[1];
    if (config)
      return { capability: 'read', resource: config, detail: 'ssh-owner', cure: SKIP_CONFIG, wording: 'refusal' };
    const keyFile = KEY_FILE.exec(line)?.[1];
    if (keyFile && /load public/.test(line))
      return {
        capability: 'read',
        resource: keyFile,
        detail: 'signing-key',
        wording: /no such file/i.test(line) ? 'ordinary' : 'refusal',
      };
    if (!SIGNING.test(line) && !GPG_FAILED.test(line)) return undefined;
    if (SSH_SIGNING.test(line) || line.includes('1Password')) {
      return {
        capability: 'unix-socket',
        resource: line.includes('1Password') ? null : sshSocket,
        detail: 'signing',
        keyFile,
        wording: 'refusal',
      };
    }
    // gpg also misses a key that the sandbox hides.
    const lacksKey = !SIGNING.test(line) && [...before, ...after].some((near) => NO_KEY.test(near));
    return {
      capability: 'unix-socket',
      resource: null,
      detail: 'gpg-agent',
      wording: lacksKey ? 'ordinary' : SIGNING.test(line) ? 'refusal' : 'vague',
    };
  },
};
