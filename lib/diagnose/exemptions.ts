import { basename } from 'node:path';
import type { SandboxName } from '../agents/needs.js';

/** Programs that run none of the project's code, so that letting one out of the sandbox lets no script out. */
const SELF_CONTAINED = /^(gh|glab|aws|az|gcloud|op|ps|pgrep|pbcopy|pbpaste|security)$/;

/** Each agent's lasting setting that runs one program outside its sandbox. rw never writes these. */
const SETTINGS: Record<SandboxName, (program: string) => string> = {
  claude: (program) => `add "${program} *" to sandbox.excludedCommands in ~/.claude/settings.json`,
  codex: (program) => `add prefix_rule(pattern=["${program}"], decision="allow") to ~/.codex/rules/default.rules`,
  cursor: (program) => `add "${program}" to terminalAllowlist in ~/.cursor/permissions.json`,
};

export function exemptionLine(sandbox: SandboxName, command: readonly string[] = []): string | undefined {
  const program = basename(command[0] ?? '');
  const setting = SELF_CONTAINED.test(program) && SETTINGS[sandbox]?.(program);
  if (!setting) return undefined;
  return `for good, the user can ${setting}. Then any plain ${program} command runs with no sandbox, with their files, network and credentials.`;
}
