import { homedir } from 'node:os';
import { join } from 'node:path';
import { grantByKeys, isLoopback, listsHost, ON_DENY_LIST, PRIVATE_LOOPBACK, type Permission } from './grants.js';
import { addContext, asText, commandEntry, systemMessage } from './hook-format.js';
import { Layers } from './read-settings.js';
import type { Agent, AgentHooks, Cures, Need, Situation } from './types.js';

const LOCAL_SETTINGS = '.claude/settings.local.json';
/** Of a longer failure, the model and the hooks get only this much. */
const SHOWN_LENGTH = 30_000;
const VIOLATION = /^deny network-outbound \[?([\w.:-]+?)\]?:\d+(?: \((.*)\))?$/gm;

function readLayers({ platform, env, project }: Situation): Promise<Layers> {
  const managed = platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
  return Layers.read(
    join(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json'),
    join(project, '.claude/settings.json'),
    join(project, LOCAL_SETTINGS),
    join(managed, 'managed-settings.json'),
  );
}

async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const isMac = situation.platform === 'darwin';
  const hostsOf = (list: string, rules: string): string[] => [
    ...settings.list('sandbox', 'network', list),
    ...settings.list('permissions', rules).flatMap((rule) => /^WebFetch\(domain:(.*)\)$/.exec(rule)?.[1] ?? []),
  ];
  const [allowed, denied] = [hostsOf('allowedDomains', 'allow'), hostsOf('deniedDomains', 'deny')];
  function permissionFor({ capability, resource, detail }: Need): Permission | string | undefined {
    const key = (group: string, name: string): string[] => ['sandbox', group, name];
    if (capability === 'network') {
      if (isLoopback(resource))
        return isMac ? { key: key('network', 'allowLocalBinding'), opens: 'every local port' } : PRIVATE_LOOPBACK;
      if (isMac && detail === 'ssh') return 'on macOS, ssh does not get through its proxy';
      if (listsHost(allowed, resource ?? '')) return 'it is allowed already';
      return listsHost(denied, resource ?? '') ? ON_DENY_LIST : { key: key('network', 'allowedDomains') };
    }
    if (capability === 'write' || capability === 'read')
      return { key: key('filesystem', capability === 'write' ? 'allowWrite' : 'allowRead') };
    return capability === 'listen' && isMac
      ? { key: key('network', 'allowLocalBinding'), opens: 'every local port' }
      : undefined;
  }
  return {
    once(needs) {
      const isHost = (need: Need): boolean =>
        need.capability === 'network' &&
        need.resource !== null &&
        typeof permissionFor(need) === 'object' &&
        !isLoopback(need.resource);
      const hosts = JSON.stringify(needs.map(({ resource }) => resource));
      return [
        ...(needs.every(isHost) ? [{ text: `allowed_domains: ${hosts} if you are in auto mode` }] : []),
        ...(settings.get('sandbox', 'allowUnsandboxedCommands') === false
          ? []
          : [{ text: 'dangerouslyDisableSandbox: true', liftsEverything: true }]),
      ];
    },
    forGood: (needs) => grantByKeys(LOCAL_SETTINGS, needs, permissionFor),
    denyList: denied,
    wouldAskAbout: (host) => !listsHost([...allowed, ...denied], host),
  };
}

function refusalFor(reason = ''): string | undefined {
  if (reason.includes('user denied')) return 'the user refused the connection';
  return reason.includes('deny list') ? 'the host is on the deny list' : undefined;
}

const read: AgentHooks['read'] = async (input, situation, mayMatter) => {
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

export const claude: Agent = {
  name: 'claude',
  title: 'Claude Code',
  // Not CLAUDECODE: that is set in a person's editor terminal too.
  shellVariables: ['CLAUDE_CODE_CHILD_SESSION'],
  sandboxVariables: [],
  hasOwnMarker: (env) =>
    Boolean(env.SANDBOX_RUNTIME && (env.CLAUDE_CODE_CHILD_SESSION || (env.CLAUDECODE && !env.COPILOT_AGENT))),
  cutsOutput: true,
  cures,
  signs: ['.claude', 'CLAUDE.md'],
  // A new CLAUDE.md would switch off the team's AGENTS.md.
  ruleFiles: async () => [{ path: '.claude/rules/rw-flush.md' }],
  formerRuleFiles: ['CLAUDE.md'],
  asksForNetwork: 'allowed_domains in auto mode, or else dangerouslyDisableSandbox: true',
  hooks: {
    file: LOCAL_SETTINGS,
    entries: ({ hook, sessionStart }) => ({
      SessionStart: commandEntry(sessionStart),
      PostToolUseFailure: commandEntry(hook, 'Bash'),
      PostToolUse: commandEntry(hook, 'Bash'),
      Stop: commandEntry(hook),
    }),
    read,
    tellModel: addContext,
    tellPerson: systemMessage,
  },
  notes: ['Claude Code gets the wrappers from its SessionStart hook: start a new session.'],
};
