import { grantByKeys, isLoopback } from '../grants.js';
import type { Need } from '../needs.js';
import type { Agent } from '../types.js';

const isHost = ({ capability, resource }: Need): boolean => capability === 'network' && !isLoopback(resource);

export const copilot: Agent = {
  name: 'copilot',
  title: 'Copilot',
  shellVariables: ['COPILOT_AGENT'],
  sandboxVariables: [],
  cures: async () => ({
    once: (needs) => [
      needs.every(isHost)
        ? { text: 'requestAllowNetwork: true' }
        : { text: 'requestUnsandboxedExecution: true', liftsEverything: true },
    ],
    // Where those settings live depends on the profile and the build of VS Code, so the user makes the change.
    forGood: (needs) => ({
      ...grantByKeys("VS Code's settings", needs, (need) =>
        isHost(need) ? { key: ['chat.agent.sandbox.network.allowedDomains'] } : undefined,
      ),
      changes: [],
    }),
  }),
  signs: ['.github/copilot-instructions.md', '.github/instructions'],
  ruleFiles: async () => [
    { path: '.github/instructions/rw-flush.instructions.md', header: "---\napplyTo: '**'\n---\n" },
  ],
  asksForNetwork: 'requestAllowNetwork: true',
  notes: ["Copilot's terminal takes its PATH from your shell start-up files: open a new one."],
};
