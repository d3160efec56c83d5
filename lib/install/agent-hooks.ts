import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser';
import { listAt, parseSettings } from '../agents/settings-text.js';
import type { Agent, AgentHooks } from '../agents/types.js';
import { attempt } from '../base/errors.js';
import { creationOf } from './edit.js';
import { noteChange } from './ledger.js';
import { readBytes, writeBytes } from './user-file.js';

const EMPTY = '{\n}\n';

/** These name no path of this machine, do nothing for a teammate without rw, and never fail. */
function commandsFor({ name }: Agent): { hook: string; sessionStart: string } {
  const program = (file: string): string => `"\${XDG_DATA_HOME:-$HOME/.local/share}/rw-flush/${file}"`;
  return {
    hook: `[ ! -x ${program('launch')} ] || ${program('launch')} agent ${name} || true`,
    sessionStart: `[ ! -x ${program('session-start')} ] || ${program('session-start')}`,
  };
}

const isOurs = (hook: unknown): boolean => /\/rw-flush\/(session-start|launch)/.test(JSON.stringify(hook));
/** The byte order mark becomes blanks, so that every offset stays right. */
const withoutBom = (bytes: string): string => bytes.replace(/^\xEF\xBB\xBF/, '   ');
const hooksAt = (file: string, bytes: string, event: string): unknown[] | undefined =>
  listAt(file, parseSettings(file, withoutBom(bytes)), ['hooks', event]);

export function hasAgentHooks(agent: Agent, file: string): boolean {
  const events = Object.keys(agent.hooks?.entries(commandsFor(agent)) ?? {});
  return events.every((event) => attempt(() => hooksAt(file, readBytes(file) ?? EMPTY, event)?.some(isOurs)));
}

/** Adds each hook as one inserted line, so that taking those out gives the file back. Resolves to whether it changed. */
export async function addAgentHooks(owner: string, agent: Agent, hooks: AgentHooks, file: string): Promise<boolean> {
  const empty = hooks.empty ?? EMPTY;
  const existing = readBytes(file) ?? empty;
  const isBlank = existing.trim() === '';
  let text = isBlank ? empty + existing : existing;
  const inserted = isBlank ? [empty] : [];
  for (const [event, entry] of Object.entries(hooks.entries(commandsFor(agent)))) {
    const list = hooksAt(file, text, event);
    const [edit] = list?.some(isOurs)
      ? []
      : modify(withoutBom(text), ['hooks', event, ...(list ? [-1] : [])], list ? entry : [entry], {});
    if (!edit) continue;
    const content = edit.content.replace(/^,?/, `$&${text.includes('\r\n') ? '\r\n' : '\n'}  `);
    text = applyEdits(text, [{ ...edit, content }]);
    inserted.push(content);
  }
  if (text === existing) return false;
  await noteChange(owner, { type: 'agent-hooks', file, inserted, created: creationOf(file, empty) });
  writeBytes(file, text);
  return true;
}

export function takeAgentHooks(bytes: string, inserted: readonly string[]): string {
  const exact = inserted.reduceRight((text, line) => text.replace(line, ''), bytes);
  const errors: ParseError[] = [];
  parse(withoutBom(exact), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const isExact = errors.length === 0 && exact.length === bytes.length - inserted.join('').length;
  if (isExact) return exact;
  // The agent has rewritten the file since.
  const events = Object.keys(parseSettings('the settings', withoutBom(bytes)).hooks ?? {});
  return events.reduce((text, event) => {
    const list = attempt(() => hooksAt('the settings', text, event)) ?? [];
    const index = list.findIndex(isOurs);
    return index < 0
      ? text
      : applyEdits(
          text,
          modify(withoutBom(text), ['hooks', event, ...(list.length > 1 ? [index] : [])], undefined, {}),
        );
  }, bytes);
}
