// rw's entries in an agent's file of hooks, beside the user's own.

import { parse, type JSONPath, type ParseError } from 'jsonc-parser';
import { asTable } from '../agents/hook-format.js';
import { parseSettings } from '../agents/parse-settings.js';
import { listAt, refuseDuplicates } from '../agents/settings-text.js';
import type { Agent, HookCommands, InstalledHook } from '../agents/types.js';
import { attempt, errorMessage, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { realPath } from '../gate/look.js';
import { creationOf } from './edit.js';
import { insertAt, removeAt, replaceAt, withoutBom } from './json-edits.js';
import { noteChange, readLedger } from './ledger.js';
import { readBytes, writeBytes } from './user-file.js';

const EMPTY = '{\n}\n';
const OWN_PROGRAM = /\/rw-flush\/(session-start|before-command|launch)/;

/**
 * These name no path of this machine, do nothing for a teammate without rw, and never fail. Each is one command for sh,
 * as Codex runs it in the user's shell, which may be fish, and Cursor may append a here-document.
 */
function commandsFor({ name }: Agent): HookCommands {
  function command(file: string, args = ''): string {
    const program = `"\${XDG_DATA_HOME:-$HOME/.local/share}/rw-flush/${file}"`;
    return `/bin/sh -c '[ ! -x ${program} ] || ${program}${args} || true'`;
  }
  return {
    hook: command('launch', ` agent ${name}`),
    sessionStart: command('session-start'),
    beforeCommand: command('before-command'),
  };
}

type Table = Record<string, unknown>;

/** An item of an event's list is a hook itself, or a group of hooks that share a matcher. */
interface OwnHook extends Pick<InstalledHook, 'at' | 'matcher' | 'handler'> {
  /** Below the event's list. */
  path: JSONPath;
  /** The user has put no hook of their own into the same group. */
  isAlone: boolean;
}

function findOwnHook(list: readonly unknown[] = []): OwnHook | undefined {
  const hooks = list.map(asTable).flatMap((item, group) => {
    const members = Array.isArray(item.hooks) ? item.hooks.map(asTable) : undefined;
    return (members ?? [item]).map((handler, member): OwnHook => {
      const path = members ? [group, 'hooks', member] : [group];
      return { at: [group, member], path, matcher: item.matcher, handler, isAlone: (members?.length ?? 1) === 1 };
    });
  });
  return hooks.find(({ handler }) => OWN_PROGRAM.test(String(handler.command)));
}

function hooksAt(file: string, bytes: string, event: string): unknown[] | undefined {
  const settings = parseSettings(file, withoutBom(bytes));
  if (settings.hooks === null)
    throw new UserError(`cannot use ${abbreviateHome(file)}: "hooks" is null. Take that key out, and run this again.`);
  return listAt(file, settings, ['hooks', event]);
}

/** Why no hook can be added to this file, and so, most likely, why the agent cannot use it either. */
export function faultIn(agent: Agent, file: string): string | undefined {
  try {
    const bytes = readBytes(realPath(file)) ?? '';
    if (withoutBom(bytes).trim() === '') return undefined;
    for (const event of Object.keys(agent.hooks.entries(commandsFor(agent)))) hooksAt(file, bytes, event);
    return undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

/** The values in which an earlier release's hook differs from today's entry. What the user has added to it stays. */
function renewalsOf({ at, path, matcher, handler, isAlone }: OwnHook, entry: object): [JSONPath, unknown][] {
  const wanted = findOwnHook([entry]);
  const renewals: [JSONPath, unknown][] = [];
  if (handler.command !== wanted?.handler.command) renewals.push([[...path, 'command'], wanted?.handler.command]);
  if (isAlone && matcher && wanted?.matcher && matcher !== wanted.matcher)
    renewals.push([[at[0], 'matcher'], wanted.matcher]);
  return renewals;
}

/** rw's hooks in a file, and whether they are all that this release would install. */
export function inspectHooks(agent: Agent, file: string): { hooks: InstalledHook[]; isCurrent: boolean } {
  const bytes = attempt(() => readBytes(realPath(file))) ?? EMPTY;
  const events = Object.entries(agent.hooks.entries(commandsFor(agent))).map(([event, entry]) => {
    const own = findOwnHook(attempt(() => hooksAt(file, bytes, event)));
    return { hooks: own ? [{ ...own, file, event }] : [], isCurrent: own && renewalsOf(own, entry).length === 0 };
  });
  return { hooks: events.flatMap(({ hooks }) => hooks), isCurrent: events.every(({ isCurrent }) => isCurrent) };
}

/** Each hook is one piece of inserted text, so that taking those out gives the file back. Resolves to whether it changed. */
export async function addAgentHooks(owner: string, agent: Agent, file: string): Promise<boolean> {
  const empty = agent.hooks.empty ?? EMPTY;
  const existing = readBytes(file) ?? empty;
  const isBlank = withoutBom(existing).trim() === '';
  let text = isBlank ? existing + empty : existing;
  const noted = readLedger().find(({ change }) => change.type === 'agent-hooks' && change.file === file)?.change;
  const earlier = noted?.type === 'agent-hooks' && OWN_PROGRAM.test(existing) ? noted : undefined;
  const inserted = [...(earlier?.inserted ?? []), ...(isBlank ? [empty] : [])];
  for (const [event, entry] of Object.entries(agent.hooks.entries(commandsFor(agent)))) {
    const list = hooksAt(file, text, event);
    refuseDuplicates(file, withoutBom(text), ['hooks', event]);
    const own = findOwnHook(list);
    if (!own) {
      const edit = list ? insertAt(text, ['hooks', event, -1], entry) : insertAt(text, ['hooks', event], [entry]);
      text = edit.text;
      inserted.push(edit.inserted);
      continue;
    }
    // In place, since Codex knows each hook, the user's too, by its position.
    for (const [path, value] of renewalsOf(own, entry)) {
      const content = JSON.stringify(value);
      const edit = replaceAt(text, ['hooks', event, ...path], content);
      text = edit.text;
      const index = inserted.findIndex((line) => line.includes(edit.replaced));
      if (index >= 0) inserted[index] = inserted[index]?.replace(edit.replaced, () => content) ?? '';
    }
  }
  if (text === existing) return false;
  const created = earlier ? earlier.created : creationOf(file, empty);
  await noteChange(owner, { type: 'agent-hooks', file, inserted, created });
  writeBytes(file, text);
  return true;
}

/** For a file that the user or the agent has rewritten. A key goes too if rw added it, and nothing else is in it. */
function takeByMeaning(file: string, bytes: string, inserted: readonly string[]): string {
  const hooksOf = (text: string): Table => asTable(parseSettings(file, withoutBom(text)).hooks);
  const rest = Object.entries(hooksOf(bytes)).reduce((text, [event, list]) => {
    const own = Array.isArray(list) ? findOwnHook(list) : undefined;
    if (!own) return text;
    if (!own.isAlone) return removeAt(text, ['hooks', event, ...own.path]);
    const isOwnKey = (list as unknown[]).length === 1 && inserted.some((line) => line.includes(`"${event}":`));
    return removeAt(text, ['hooks', event, ...(isOwnKey ? [] : [own.at[0]])]);
  }, bytes);
  const isOwnTable = rest !== bytes && inserted.some((line) => /^,?\s*"hooks":/.test(line));
  return isOwnTable && Object.keys(hooksOf(rest)).length === 0 ? removeAt(rest, ['hooks']) : rest;
}

export function takeAgentHooks(file: string, bytes: string, inserted: readonly string[]): string {
  const exact = inserted.reduceRight((text, line) => text.replace(line, ''), bytes);
  const errors: ParseError[] = [];
  parse(withoutBom(exact), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const isExact = errors.length === 0 && exact.length === bytes.length - inserted.join('').length;
  if (isExact) return exact;
  return OWN_PROGRAM.test(bytes) ? takeByMeaning(file, bytes, inserted) : bytes;
}
