import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addContext, asText, commandEntry, systemMessage } from '../hook-format.js';
import type { Agent, AgentHooks, Capability, Cures, Situation } from '../types.js';
import { readCodexConfig } from './config.js';
import { grantForCodex } from './grant.js';
import { findTranscript, readFinishedCall, readSession } from './session.js';

const ESCALATION = 'sandbox_permissions: "require_escalated" and a justification';

/** A quick failure with these words takes another path in Codex, and gets no exit code in the transcript. */
const TAKEN_FOR_A_DENIAL = /operation not permitted|permission denied|read-only file system|seccomp|sandbox|landlock/i;
const SOCKETS: Capability[] = ['network', 'listen', 'unix-socket'];

async function cures(situation: Situation): Promise<Cures> {
  const config = await readCodexConfig(situation);
  const session = readSession(findTranscript(situation.env));
  const canAsk = session.canAsk ?? config.layers.get('approval_policy') !== 'never';
  return {
    once: () => (canAsk ? [{ text: ESCALATION, liftsEverything: true }] : []),
    forGood: (needs, choices) => grantForCodex(config, situation, needs, choices?.hostsOnly ?? false),
    denyList: Object.entries(
      config.layers.get('permissions', config.profile ?? '', 'network', 'domains') ?? {},
    ).flatMap(([host, access]) => (access === 'deny' ? host : [])),
    foreseen: config.mode === 'danger-full-access' ? [] : [{ capability: 'git-write', resource: null }],
  };
}

/** The hook is told neither the exit code nor whether the command was escalated. The session's transcript has both. */
const read: AgentHooks['read'] = async (input, { project }, mayMatter) => {
  const { cwd = project } = input;
  if (input.hook_event_name === 'Stop') return { type: 'turn-end', cwd };
  const output = asText(input.tool_response);
  if (input.tool_name !== 'Bash' || !mayMatter(output)) return undefined;
  const { exitCode, isEscalated, isSandboxed, isReadOnly, hasNetwork } = await readFinishedCall(
    asText(input.transcript_path),
    input.tool_use_id,
  );
  return {
    type: 'command',
    cwd,
    output,
    shown: output,
    hasFailed: exitCode === undefined ? isSandboxed === true && TAKEN_FOR_A_DENIAL.test(output) : exitCode !== 0,
    isSandboxed: isEscalated ? false : isSandboxed,
    denies: [...(hasNetwork === false ? SOCKETS : []), ...(isReadOnly ? (['write'] as const) : [])],
  };
};

export const codex: Agent = {
  name: 'codex',
  title: 'Codex',
  shellVariables: ['CODEX_THREAD_ID', 'CODEX_MANAGED_BY_NPM'],
  sandboxVariables: ['CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED', 'CODEX_NETWORK_PROXY_ACTIVE'],
  cures,
  signs: ['.codex', 'AGENTS.md', 'AGENTS.override.md'],
  async ruleFiles(situation) {
    // It reads only the first of these that exists.
    const names = [
      'AGENTS.override.md',
      'AGENTS.md',
      ...(await readCodexConfig(situation)).layers.list('project_doc_fallback_filenames'),
    ];
    return [{ path: names.find((name) => existsSync(join(situation.project, name))) ?? 'AGENTS.md' }];
  },
  formerRuleFiles: ['AGENTS.md'],
  asksForNetwork: ESCALATION,
  hooks: {
    file: '.codex/hooks.json',
    entries: ({ hook }) => ({ PostToolUse: commandEntry(hook, 'Bash'), Stop: commandEntry(hook) }),
    read,
    tellModel: addContext,
    tellPerson: systemMessage,
  },
  notes: [
    'Codex takes its PATH from your shell start-up files: restart it.',
    'It skips the hooks, in silence, until you trust them: type /hooks in Codex. rw never does that for you.',
  ],
};
