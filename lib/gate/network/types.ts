/**
 * - `open`: nothing stands in the way, or the other side itself said no.
 * - `blocked`: it cannot be reached from here. Being offline looks the same.
 * - `denied`: refused in a way that only a sandbox refuses.
 * - `likely`: there is a sandbox and the text fits, but nothing could test it.
 */
export type Reach = 'open' | 'likely' | 'blocked' | 'denied';

export interface Endpoint {
  host: string;
  port: number;
  /** The proxy that the tool would use. It may hold a credential. */
  proxy?: string;
  /** For ssh: the key files that it would try. */
  keys?: string[];
}

/** For the whole probe. What is left of two seconds is for starting Node and for queueing. */
export const PROBE_DEADLINE_MS = 1200;

export const isPolicyError = (code: string | null): boolean => code === 'EPERM' || code === 'EACCES';
