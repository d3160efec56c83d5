// `claude mcp serve` runs a command in the sandbox with no model. It would obey the project's hooks and variables, which a
// sandbox may have written. So it starts in an empty folder, with only the settings that say what may be read and written.

import { resolve } from 'node:path';
import type { BareSandbox } from '../cures.js';
import type { ClaudeSettings } from './settings.js';

const LISTS = ['allowRead', 'denyRead', 'allowWrite', 'denyWrite'];

function request(command: string): string {
  const clientInfo = { name: 'rw-flush', version: '1' };
  return [
    { id: 'start', method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 'command', method: 'tools/call', params: { name: 'Bash', arguments: { command } } },
  ]
    .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
    .join('');
}

/** The command's output, or the error, which may be JSON in turn. */
function outputIn(answers: string): string {
  const { result, error } = JSON.parse(answers.trim().split('\n').at(-1) ?? '') as {
    result?: { content: { text: string }[] };
    error?: { message: string };
  };
  const text = result?.content[0]?.text ?? error?.message ?? '';
  return text.startsWith('{') ? (JSON.parse(text) as { stdout: string }).stdout : text;
}

export function bareSandbox({ all }: ClaudeSettings, cwd: string): BareSandbox {
  const inFolder = (path: string): string => (path.startsWith('~') ? path : resolve(cwd, path));
  const filesystem = Object.fromEntries([
    ...LISTS.map((name) => [name, all.list('sandbox', 'filesystem', name).map(inFolder)]),
    ...['allow', 'deny'].map((name) => [name, all.all('sandbox', 'filesystem', name).flat()]),
  ]) as object;
  const sandbox = {
    enabled: true,
    failIfUnavailable: true,
    enableWeakerNestedSandbox: all.get('sandbox', 'enableWeakerNestedSandbox') === true,
    filesystem,
    network: {
      strictAllowlist: true,
      allowAllUnixSockets: all.get('sandbox', 'network', 'allowAllUnixSockets') === true,
    },
  };
  const permissions = { deny: all.list('permissions', 'deny').filter((rule) => rule.startsWith('Read(')) };
  return {
    homeVariable: 'CLAUDE_CONFIG_DIR',
    files: { 'settings.json': JSON.stringify({ sandbox, permissions }) },
    cwd,
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' },
    getsWrappersFromHook: true,
    run: (line) => ({
      argv: ['claude', '--setting-sources', 'user', 'mcp', 'serve'],
      input: request(line),
      until: /"id":"command".*\n/,
    }),
    outputIn,
  };
}
