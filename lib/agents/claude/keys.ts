const below = (group: string, names: string): string[] => names.split(' ').map((name) => `${group}.${name}`);

/** Every documented key below `sandbox`, grouped by how rw treats it. */
export const SANDBOX_KEYS = {
  read: [
    ...['enabled', 'allowUnsandboxedCommands', 'excludedCommands'],
    ...below('network', 'allowedDomains deniedDomains ask deny strictAllowlist allowManagedDomainsOnly'),
    ...below('network', 'allowLocalBinding covers'),
    ...below('filesystem', 'allowWrite allowRead denyWrite denyRead allowManagedReadPathsOnly allow deny ask'),
  ],
  refusesNoHost: [
    ...below('network', 'allow trustGitOverSsh tlsTerminate'),
    ...below('network', 'allowUnixSockets allowAllUnixSockets allowLocalPorts allowMachLookup'),
  ],
  /** The user's own proxy then decides, so a failed push counts as one that they may have refused. */
  mayRefuseAHost: below('network', 'httpProxyPort socksProxyPort'),
  changesNoGrant: [
    ...['failIfUnavailable', 'autoAllowBashIfSandboxed', 'ignoreViolations', 'limits', 'filesystem.disabled'],
    ...['enableWeakerNestedSandbox', 'enableWeakerNetworkIsolation', 'allowNestedUserNamespaces'],
    ...['allowNewRepositories', 'allowAppleEvents', 'allowManagedExcludedCommandsOnly', 'bwrapPath', 'socatPath'],
    ...below('ripgrep', 'command args'),
    ...below('credentials', 'preset files envVars allowPlaintextInject awsPairs sigv4'),
  ],
};
