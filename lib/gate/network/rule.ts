// An agent's hook runs outside the sandbox, on text that came out of it. A host's name can carry data, so it reaches no host.

let isLocalOnly = false;

export function confineToThisMachine(): void {
  isLocalOnly = true;
}

/** Whatever looks a host up, or connects to one, asks here first. */
export function requireHost(host: string): void {
  if (isLocalOnly && !/^(localhost|127(\.\d+){3}|::1)$/.test(host)) throw new Error("an agent's hook contacts no host");
}
