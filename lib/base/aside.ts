/** Puts back what `hooks/node.sh` kept away from this Node, for the programs that rw runs. */
export function restoreVariables(): void {
  for (const [name, value] of Object.entries(process.env)) {
    const original = /^RW_ASIDE_(\w+)$/.exec(name)?.[1];
    if (original === undefined) continue;
    process.env[original] = value;
    delete process.env[name];
  }
}
