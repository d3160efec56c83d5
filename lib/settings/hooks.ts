// Finding rw's own hook in an agent's list of hooks. The user may have changed it since, so it goes by its program.

import type { Key } from './change.js';
import { isTable, type Table } from './parse.js';

const OWN_PROGRAM = /\/rw-flush\/(session-start|before-command|launch)/;

/** An item of an event's list is a hook itself, or a group of hooks that share a matcher. */
export interface OwnHook {
  /** Its group in the event's list, and its place in the group. */
  at: [number, number];
  /** Below the event's list. */
  path: Key;
  matcher: unknown;
  handler: Table;
  /** The user has put no hook of their own into the same group. */
  isAlone: boolean;
}

const tablesIn = (list: unknown[]): Table[] => list.map((item) => (isTable(item) ? item : {}));

/** `server` asks for the hook that calls that MCP server, in place of rw's command. */
export function findOwnHook(list: unknown, server?: string): OwnHook | undefined {
  const hooks = tablesIn(Array.isArray(list) ? list : []).flatMap((item, group) => {
    const members = Array.isArray(item.hooks) ? tablesIn(item.hooks) : undefined;
    return (members ?? [item]).map((handler, member): OwnHook => {
      const path = members ? [group, 'hooks', member] : [group];
      return { at: [group, member], path, matcher: item.matcher, handler, isAlone: (members?.length ?? 1) === 1 };
    });
  });
  return hooks.find(({ handler }) => (server ? handler.server === server : OWN_PROGRAM.test(String(handler.command))));
}

/** The MCP server that a group of hooks calls, if it calls one. */
export function serverOf(group: object): string | undefined {
  return (group as { hooks?: { server?: string }[] }).hooks?.[0]?.server;
}
