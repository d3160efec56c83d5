import { isExcluded } from '../../shell/exclusions.js';
import type { HookEvents, HookInput, SandboxState } from '../events.js';
import { addContext, asText, systemMessage } from '../hook-format.js';
import { launchArguments } from '../launch.js';
import type { Situation } from '../types.js';
import { isAttended, noteAttendance } from './attendance.js';
import { exclusionsIn } from './exclusions.js';
import { readClaudeSettings, readLayers } from './settings.js';

/** Of a longer failure, the model and the hooks get only this much. */
const SHOWN_LENGTH = 30_000;
const VIOLATION = /^deny network-outbound \[?([\w.:-]+?)\]?:\d+(?: \((.*)\))?$/gm;

function refusalFor(reason: string, hasPerson: boolean): 'host-refused' | 'host-denied' | undefined {
  if (hasPerson && reason.includes('user denied')) return 'host-refused';
  return reason.includes('deny list') ? 'host-denied' : undefined;
}

/** Its sandbox is off unless a setting turns it on. */
async function sandboxState(_: HookInput, situation: Situation): Promise<SandboxState> {
  const flags = (await launchArguments(/^claude/))?.join(' ') ?? '';
  // With these flags, and on its hosted machines, there are settings that rw cannot read.
  const hasOthers =
    /--setting(s[ =]+(?!\{)|s[ =].*"sandbox"|-sources)/.test(flags) || Boolean(situation.env.CLAUDE_CODE_REMOTE);
  const isOn = (await readLayers(situation)).get('sandbox', 'enabled') === true;
  if (isOn) return /"sandbox":\s*\{[^}]*"enabled":\s*false/.test(flags) ? 'no' : 'yes';
  return hasOthers ? 'unknown' : 'no';
}

const read: HookEvents['read'] = async (input, situation, mayMatter) => {
  const { hook_event_name: event, cwd = situation.project } = input;
  if (event === 'Stop') return { type: 'turn-end', cwd };
  if (input.tool_name !== 'Bash' || input.is_interrupt) return undefined;
  const response = (input.tool_response ?? {}) as Record<string, unknown>;
  const command = asText(input.tool_input?.command);
  const logFile = asText(response.backgroundOutputPath) || undefined;
  const output = [input.error, response.stdout, response.stderr].map(asText).join('\n');
  const hasFailed = event === 'PostToolUseFailure';
  const report = output.includes('<sandbox_violations>')
    ? output.slice(output.lastIndexOf('<sandbox_violations>'))
    : '';
  const isCut = output.length >= SHOWN_LENGTH - 1000 || /characters truncated|<persisted-output>/.test(output);
  if (!isCut && !logFile && !report && !mayMatter(output, { command, cwd, hasFailed })) return undefined;
  const layers = await readClaudeSettings(situation);
  const settings = layers.all;
  const isEscalated =
    input.tool_input?.dangerouslyDisableSandbox === true &&
    settings.get('sandbox', 'allowUnsandboxedCommands') !== false;
  const isOutside = isEscalated || (!report && isExcluded(command, exclusionsIn(layers)));
  const state = isOutside ? 'no' : report ? 'yes' : await sandboxState(input, situation);
  const isSandboxed = state === 'unknown' ? undefined : state === 'yes';
  return {
    type: 'command',
    command,
    cwd,
    // The hosts of its report are handed on as `blockedHosts`.
    output: output.replace(/<sandbox_violations>[^]*/, (lines) => lines.replace(/^deny network-outbound [^/].*/gm, '')),
    shown: output,
    isCut,
    hasFailed: logFile ? undefined : hasFailed,
    hasTimedOut: response.timedOutAfterMs !== undefined || /^Command timed out/m.test(asText(input.error)),
    exitCode: Number(/^Exit code (\d+)/.exec(asText(input.error))?.[1]) || undefined,
    logFile,
    isSandboxed,
    denies: isSandboxed ? ['network', 'unix-socket'] : [],
    hasProxy: true,
    hasPlaceholders: situation.platform === 'linux',
    blockedHosts: [...report.matchAll(VIOLATION)].map(([, host = '', reason = '']) => ({
      host,
      refusal: refusalFor(reason, isAttended(situation.env, asText(input.session_id)) !== false),
    })),
    durationMs: Number(input.duration_ms) || undefined,
  };
};

export const events: HookEvents = {
  // Cursor, Copilot CLI and VS Code load its settings too. Claude Code's own events have no time in them.
  isForeign: (input) => input.cursor_version !== undefined || input.timestamp !== undefined,
  projectVariable: 'CLAUDE_PROJECT_DIR',
  keep: noteAttendance,
  read,
  sandboxState,
  tellModel: addContext,
  tellPerson: systemMessage,
};
