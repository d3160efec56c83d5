interface Memory {
  exposed: Set<string>;
  /** Undefined until writes are confined. */
  writable?: string[];
}

const holder = globalThis as { rwGate?: Memory };

/** What the gate has been told. It is global because one process may load two bundles, each with a copy of the gate. */
export const memory: Memory = (holder.rwGate ??= { exposed: new Set() });
