import type { HookEvents } from '../events.js';
import { asText } from '../hook-format.js';
import { readLayers } from './settings.js';

/** Of a longer failure, the model and the hooks get only this much. */
const SHOWN_LENGTH = 30_000;
const VIOLATION = /^deny network-outbound \[?([\w.:-]+?)\]?:\d+(?: \((.*)\))?$/gm;

function refusalFor(reason = ''): string | undefined {
  if (reason.includes('user denied')) return 'the user refused the connection';
  return reason.includes('deny list') ? 'the host is on the deny list' : undefined;
}

export const read: HookEvents['read'] = async (input, situation, mayMatter) => {
  const { hook_event_name: event, cwd = situation.project } = input;
  // Cursor loads this file too, and has a hook of its own.
  if (input.cursor_version !== undefined) return undefined;
  if (event === 'Stop') return { type: 'turn-end', cwd };
  if (input.tool_name !== 'Bash' || input.is_interrupt) return undefined;
  const { stdout, stderr } = (input.tool_response ?? {}) as Record<string, unknown>;
  const output = [input.error, stdout, stderr].map(asText).join('\n');
  const hasFailed = event === 'PostToolUseFailure';
  const report = output.includes('<sandbox_violations>')
    ? output.slice(output.lastIndexOf('<sandbox_violations>'))
    : '';
  const isCut = output.length >= SHOWN_LENGTH - 1000 || /characters truncated|<persisted-output>/.test(output);
  if (!isCut && !mayMatter(output)) return undefined;
  const settings = await readLayers(situation);
  const isEscalated =
    input.tool_input?.dangerouslyDisableSandbox === true &&
    settings.get('sandbox', 'allowUnsandboxedCommands') !== false;
  const isSandboxed = isEscalated ? false : Boolean(report) || settings.get('sandbox', 'enabled') === true || undefined;
  return {
    type: 'command',
    cwd,
    // The hosts of its report are handed on as `blockedHosts`.
    output: output.replace(/<sandbox_violations>[^]*/, (lines) => lines.replace(/^deny network-outbound [^/].*/gm, '')),
    shown: output,
    isCut,
    hasFailed,
    isSandboxed,
    denies: isSandboxed ? ['network', 'unix-socket'] : [],
    hasProxy: true,
    blockedHosts: [...report.matchAll(VIOLATION)].map(([, host = '', reason]) => ({
      host,
      refusal: refusalFor(reason),
    })),
    durationMs: Number(input.duration_ms) || undefined,
  };
};
