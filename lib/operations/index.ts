import { commandOperation } from './command/index.js';
import { downloadOperation } from './download/index.js';
import { fetchOperation } from './fetch/index.js';
import { publishOperation } from './publish/index.js';
import { pullRequestOperation } from './pull-request/index.js';
import { pushOperation } from './push/index.js';
import type { Operation } from './types.js';

export const OPERATIONS: readonly Operation[] = [
  pushOperation,
  publishOperation,
  pullRequestOperation,
  commandOperation,
  fetchOperation,
  downloadOperation,
];

export function operationOf({ kind }: { kind: string }): Operation {
  const operation = OPERATIONS.find(({ name }) => name === kind);
  if (!operation) throw new Error(`"${kind}" is no kind of operation`);
  return operation;
}

export const isRequest = (entry: { kind: string }): boolean => operationOf(entry).isRequest === true;

export const isPush = ({ kind }: { kind: string }): boolean => kind === pushOperation.name;
