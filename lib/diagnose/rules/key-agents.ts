import type { Rule } from '../types.js';

const SSH_AGENT =
  /permission denied \([\w,-]*publickey|error connecting to agent|connection to your authentication agent|ssh_get_authentication_socket/i;
const SIGNING =
  /couldn't get agent socket|couldn't find key in agent|no private key found for|(?:connect to|start) (?:the )?(?:gpg-)?agent|no gpg-agent running|signing failed: no agent|1Password: (?:could not connect|failed to fill)|IPC connect call failed|connect to the keyboxd/i;
const NO_KEY = /no secret key|bad passphrase|inappropriate ioctl/i;
const GPG_FAILED = /gpg failed to sign/i;

export const keyAgents: Rule = {
  triggers:
    'agent socket|the agent|in agent|gpg-agent|no agent|authentication agent|authentication_socket|no private key|secret key|passphrase|ioctl for|1Password|IPC connect|keyboxd|failed to sign'.split(
      '|',
    ),
  match(line, before) {
    const sshSocket = process.env.SSH_AUTH_SOCK || null;
    if (SSH_AGENT.test(line)) return { capability: 'unix-socket', resource: sshSocket, detail: 'ssh-agent' };
    const lacksKey = before.some((earlier) => NO_KEY.test(earlier));
    if (!SIGNING.test(line) && (lacksKey || !GPG_FAILED.test(line))) return undefined;
    return { capability: 'unix-socket', resource: /gpg|1Password/i.test(line) ? null : sshSocket, detail: 'signing' };
  },
};
