import { isExcluded } from '../../shell/exclusions.js';
import type { HookEvents, HookInput, SandboxState } from '../events.js';
import { addContext, asText, systemMessage } from '../hook-format.js';
import { launchArguments } from '../launch.js';
import type { Capability } from '../needs.js';
import type { Situation } from '../types.js';
import { isProxyOn } from './allowed.js';
import { exclusionsIn } from './rules.js';
import { readExitCode, readFinishedCall, readSession, type SessionFacts } from './session.js';
import { readCodexConfig } from './settings.js';

const SOCKETS: Capability[] = ['network', 'listen', 'unix-socket'];

/** With `--ephemeral` there is no transcript. Its flags and its settings say the same of the sandbox. */
async function sessionByFlags(situation: Situation): Promise<SessionFacts> {
  const words = await launchArguments(/^codex/);
  const flags = words?.join(' ') ?? '';
  if (/--yolo|--dangerously-bypass-approvals/.test(flags)) return { isSandboxed: false };
  // An editor chooses the sandbox for each thread, and a profile or an override may say anything.
  if (
    !words?.some((word) => word === 'exec' || word === 'e') ||
    /(^| )(-p|--profile)\b|default_permissions/.test(flags)
  )
    return {};
  const { layers, mode: configured, profile } = await readCodexConfig(situation);
  const chosen = /(?:-s|--sandbox|sandbox_mode)[ =]+["']?([a-z-]+)/.exec(flags)?.[1];
  const mode = chosen ?? (flags.includes('--full-auto') ? 'workspace-write' : configured);
  const network =
    profile && !chosen ? ['permissions', profile, 'network', 'enabled'] : ['sandbox_workspace_write', 'network_access'];
  return {
    canAsk: false,
    isSandboxed: mode !== 'danger-full-access',
    isReadOnly: mode === 'read-only',
    hasNetwork: mode !== 'read-only' && (/network_access ?= ?true/.test(flags) || layers.get(...network) === true),
  };
}

async function sandboxState(input: HookInput, situation: Situation): Promise<SandboxState> {
  const isOn = readSession(asText(input.transcript_path)).isSandboxed ?? (await sessionByFlags(situation)).isSandboxed;
  if (isOn !== undefined) return isOn ? 'yes' : 'no';
  const hasFlag = /(^| )(-s|--sandbox|--full-auto)\b/.test((await launchArguments(/^codex/))?.join(' ') ?? '');
  return !hasFlag && (await readCodexConfig(situation)).mode === 'danger-full-access' ? 'no' : 'unknown';
}

/** The hook is told neither the exit code nor whether the command was escalated. The session's transcript has both. */
const read: HookEvents['read'] = async (input, situation, mayMatter) => {
  const { cwd = situation.project, tool_use_id: id } = input;
  if (input.hook_event_name === 'Stop') return { type: 'turn-end', cwd };
  if (input.tool_name !== 'Bash') return undefined;
  const [output, command, transcript] = [input.tool_response, input.tool_input?.command, input.transcript_path].map(
    asText,
  ) as [string, string, string];
  if (!mayMatter(output, { command, cwd, hasFailed: Boolean(readExitCode(transcript, id)) })) return undefined;
  const session = transcript ? await readFinishedCall(transcript, id) : await sessionByFlags(situation);
  const { exitCode, isEscalated, isSandboxed, isReadOnly, hasNetwork, canAsk } = session;
  const config = await readCodexConfig(situation);
  return {
    type: 'command',
    command,
    cwd: session.folder ?? cwd,
    output,
    shown: output,
    hasFailed: exitCode === undefined ? undefined : exitCode !== 0,
    exitCode,
    isSandboxed: isEscalated || isExcluded(command, exclusionsIn(config, situation)) ? false : isSandboxed,
    denies: [...(hasNetwork === false ? SOCKETS : []), ...(isReadOnly ? (['write'] as const) : [])],
    hasProxy: hasNetwork && isProxyOn(config),
    canAsk,
    durationMs: session.startedAt && Date.now() - session.startedAt,
  };
};

export const events: HookEvents = { read, sandboxState, tellModel: addContext, tellPerson: systemMessage };
