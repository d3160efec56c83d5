// rw's entries in an agent's file of hooks, beside the user's own.

import type { Agent, HookCommands, InstalledHook } from '../agents/types.js';
import { attempt, errorMessage } from '../base/errors.js';
import { realPath } from '../gate/look.js';
import { listAt } from '../settings/change.js';
import { findOwnHook, type OwnHook } from '../settings/hooks.js';
import { parseSettings } from '../settings/parse.js';
import type { OwnedChange } from '../settings/undo.js';
import { planEdit, readSettingsText, writeEdit } from './settings-file.js';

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

interface Event {
  event: string;
  /** What this release would install for it. */
  entry: object;
  own: OwnHook | undefined;
}

/** It throws for a file that cannot take a hook. */
function eventsIn(agent: Agent, file: string): Event[] {
  const text = readSettingsText(realPath(file));
  const settings = text?.trim() ? parseSettings(file, text) : {};
  return Object.entries(agent.hooks.entries(commandsFor(agent))).map(([event, entry]) => ({
    event,
    entry,
    own: findOwnHook(listAt(file, settings, ['hooks', event])),
  }));
}

/** Why no hook can be added to this file, and so, most likely, why the agent cannot use it either. */
export function faultIn(agent: Agent, file: string): string | undefined {
  try {
    eventsIn(agent, file);
    return undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

/** A hook is renewed in place, since Codex knows each one, the user's too, by its position. What the user has added stays. */
function changesFor({ event, entry, own }: Event, owner: string): OwnedChange[] {
  const key = ['hooks', event];
  if (!own) return [{ key, add: entry, owners: [owner] }];
  const { handler, matcher } = findOwnHook([entry]) as OwnHook;
  const hasOtherMatcher = own.isAlone && own.matcher && matcher && own.matcher !== matcher;
  return [
    ...(own.handler.command === handler.command
      ? []
      : [{ key: [...key, ...own.path, 'command'], set: handler.command }]),
    ...(hasOtherMatcher ? [{ key: [...key, own.at[0], 'matcher'], set: matcher }] : []),
  ];
}

/** rw's hooks in a file, and whether they are all that this release would install. */
export function inspectHooks(agent: Agent, file: string): { hooks: InstalledHook[]; isCurrent: boolean } {
  const events = attempt(() => eventsIn(agent, file)) ?? [];
  return {
    hooks: events.flatMap(({ event, own }) => (own ? { ...own, file, event } : [])),
    isCurrent: events.length > 0 && events.every((event) => changesFor(event, '').length === 0),
  };
}

/** Resolves to whether the file changed. */
export async function addAgentHooks(owner: string, agent: Agent, file: string): Promise<boolean> {
  const changes = eventsIn(agent, file).flatMap((event) => changesFor(event, owner));
  if (changes.length > 0) await writeEdit(await planEdit(file, changes, agent.hooks.empty));
  return changes.length > 0;
}
