declare const SEAL: unique symbol;

/** A person's yes to what they were shown. The gate's exceptions take one, so code that has not asked does not compile. */
export interface Approval {
  readonly [SEAL]: true;
  /** One in the agent's window lets nothing of the workspace's run. */
  readonly givenIn: 'terminal' | 'window';
}

/** The linter lets only the question call this. */
export const approve = (givenIn: Approval['givenIn']): Approval => ({ givenIn }) as Approval;
