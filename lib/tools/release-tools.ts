import { basename } from 'node:path';
import { commandLine } from '../base/text.js';
import type { Command } from '../process/launch.js';

/** A program that reaches for the network before it pushes, so that queueing its push cannot carry it through. */
interface ReleaseTool {
  /** Matches a command line that runs it. */
  call: RegExp;
  /** How it words a failure of that first step, where that hides the cause. */
  failure: RegExp;
  way(command: string): string;
}

const whole = (command: string): string => `rw defer -- ${command}`;

const RELEASE_TOOLS: ReleaseTool[] = [
  { call: /(^|[\s/])release-it\b/, failure: /Unable to (fetch from|reach npm)|Not authenticated with npm/, way: whole },
  {
    call: /(^|[\s/])semantic-release\b/,
    failure: /EGITNOPERMISSION|git (ls-remote|fetch)/,
    way: (command) =>
      whole(command.includes('--no-ci') ? command : `${command}${/^npm run/.test(command) ? ' --' : ''} --no-ci`),
  },
  {
    call: /(^|[\s/])changeset publish\b/,
    failure: /npm info|unknown error/,
    way: (command) => `${whole(command)}, then rw defer -- git push --follow-tags`,
  },
  {
    call: /(^|[\s/])lerna version\b/,
    failure: /git remote update/,
    way: (command) => `${command} --no-push, then git push --follow-tags`,
  },
  { call: /(^|[\s/])lerna publish\b/, failure: /git remote update/, way: whole },
];

/** The release tool that this command ran, directly or as the package script that npm echoes. */
export function findReleaseTool(
  { tool, args }: Command,
  output: string,
): { looksCutOff: boolean; advice: string } | undefined {
  const words = tool === 'rw' ? args : [tool, ...args];
  const typed = commandLine(words);
  const found = RELEASE_TOOLS.find(({ call }) =>
    [typed, ...(output.match(/^[>$] .*/gm) ?? [])].some((line) => call.test(line)),
  );
  if (!found) return undefined;
  // A deferred program is looked for outside the project, and npx finds the project's own.
  const direct = found.call.test(words.slice(0, 2).join(' ')) && !/^(np[mx]|pnpm|yarn)$/.test(words[0] ?? '');
  const command = direct ? commandLine(['npx', basename(words[0] ?? ''), ...words.slice(1)]) : typed;
  const way = found.way(
    /^npm run/.test(command) && found.call.source.includes('lerna version') ? `${command} --` : command,
  );
  return {
    looksCutOff: found.failure.test(output),
    advice: `this tool needs the network before it pushes, so no push can be queued. What works: ${way}`,
  };
}
