import { fetchKind } from '../fetch/request.js';
import type { Entry, Kind } from '../queue/entry.js';
import { commandOperation } from './command/index.js';
import { downloadOperation } from './download/index.js';
import { publishOperation } from './publish/index.js';
import { pullRequestOperation } from './pull-request/index.js';
import { pushOperation } from './push/index.js';
import type { Operation } from './types.js';

export const OPERATIONS: readonly Operation[] = [
  pushOperation,
  publishOperation,
  pullRequestOperation,
  commandOperation,
  downloadOperation,
];

/** All that a queue's folder holds: the operations, and the requests for a fetch. */
export const KINDS: readonly Kind[] = [...OPERATIONS, fetchKind];

export function operationOf({ kind }: { kind: string }): Operation {
  const operation = OPERATIONS.find(({ name }) => name === kind);
  if (!operation) throw new Error(`"${kind}" is no kind of operation`);
  return operation;
}

export const hostOf = (entry: Entry): string | undefined =>
  KINDS.find(({ name }) => name === entry.kind)?.hostOf?.(entry);

export const isPush = ({ kind }: { kind: string }): boolean => kind === pushOperation.name;
