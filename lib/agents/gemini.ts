import type { Agent, Capability } from './types.js';

const FILE_ACCESS: Partial<Record<Capability, string>> = { read: 'read', write: 'write', 'git-write': 'write' };
const paths = { key: ['tools', 'sandboxAllowedPaths'], type: 'list' as const };
const network = { key: ['tools', 'sandboxNetworkAccess'], type: 'switch' as const, opens: 'the whole network' };

export const gemini: Agent = {
  name: 'gemini',
  title: 'Gemini CLI',
  shellVariables: ['GEMINI_CLI'],
  sandboxVariables: [],
  hasOwnMarker: ({ SANDBOX, GEMINI_CLI }) => Boolean(SANDBOX && (GEMINI_CLI || /^sandbox-exec$|gemini/.test(SANDBOX))),
  askOnce(capabilities) {
    const access = new Set(capabilities.flatMap((capability) => FILE_ACCESS[capability] ?? []));
    const parts = [
      ...(capabilities.some((capability) => !FILE_ACCESS[capability]) ? ['network: true'] : []),
      ...(access.size > 0 ? [`fileSystem: {${[...access].map((mode) => `${mode}: [that path]`).join(', ')}}`] : []),
    ];
    return `additional_permissions: {${parts.join(', ')}}`;
  },
  permissions: () => ({ network, listen: network, write: paths, read: paths }),
  settingsFile: () => '.gemini/settings.json',
  signs: ['.gemini', 'GEMINI.md'],
  ruleFiles: [{ path: 'GEMINI.md' }],
  pathNote: 'Gemini CLI takes its PATH from the shell that starts it: start it from a new one.',
};
