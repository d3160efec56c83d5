export const CAPABILITIES = [
  'network',
  'write',
  'git-write',
  'read',
  'listen',
  'unix-socket',
  'ipc',
  'credentials',
] as const;
export type Capability = (typeof CAPABILITIES)[number];

/** An agent's name, or 'unknown'. */
export type SandboxName = string;

/** What kind of thing was denied, where that changes the advice. */
export const DETAILS = [
  'cache',
  'temp',
  'protected',
  'read-only',
  'masked',
  'ssh',
  'ssh-agent',
  'ssh-files',
  'no-ssh-agent',
  'helper',
  'signing',
  'signing-key',
  'gpg-agent',
  'child-output',
  'ignores-proxy',
  'hidden',
  'redirected',
  'ssh-owner',
  'signal',
  'gpu',
  'nested',
  'sudo',
  'not-started',
  'certificates',
  'socket-pair',
  'socks',
  'dropped',
  'service',
] as const;
export type Detail = (typeof DETAILS)[number];

/** Something that a command needs, and a sandbox denies. It comes from inside the sandbox, and is not trusted. */
export interface Need {
  capability: Capability;
  resource: string | null;
  detail?: Detail;
  isFolder?: boolean;
}
