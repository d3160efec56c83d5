import { anyOf } from '../../base/text.js';
import type { Rule } from '../types.js';

const SSH_AGENT = anyOf(
  /permission denied \([\w,-]*publickey/,
  /error connecting to agent|connection to your authentication agent|ssh_get_authentication_socket/,
);
const SSH_SIGNING = /couldn't get agent socket|couldn't find key in agent|no private key found for/;
const GPG_AGENT = /(?:connect to|start) (?:the )?(?:gpg-)?agent|no gpg-agent running|signing failed: no agent/;
const OTHER_SIGNER = /1Password: (?:could not connect|failed to fill)|IPC connect call failed|connect to the keyboxd/;
const SIGNING = anyOf(SSH_SIGNING, GPG_AGENT, OTHER_SIGNER);
const NO_KEY = /no secret key|bad passphrase|inappropriate ioctl/i;
const GPG_FAILED = /gpg failed to sign/i;

export const keyAgents: Rule = {
  triggers: [
    'publickey',
    'agent',
    'authentication_socket',
    'no private key',
    '1Password',
    'IPC connect',
    'keyboxd',
    'failed to sign',
  ],
  match(line, { before, after, sshAgentSocket: sshSocket }) {
    if (SSH_AGENT.test(line)) return { capability: 'unix-socket', resource: sshSocket, detail: 'ssh-agent' };
    const lacksKey = [...before, ...after].some((near) => NO_KEY.test(near));
    if (!SIGNING.test(line) && (lacksKey || !GPG_FAILED.test(line))) return undefined;
    return { capability: 'unix-socket', resource: /gpg|1Password/i.test(line) ? null : sshSocket, detail: 'signing' };
  },
};
