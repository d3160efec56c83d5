declare const SEAL: unique symbol;

/** A person's yes to what they were shown. The gate's exceptions take one, so code that has not asked does not compile. */
export interface Approval {
  readonly [SEAL]: true;
}

/** The linter lets only the question call this. */
export const approve = (): Approval => ({}) as Approval;
