import { join } from 'node:path';
import { lineage } from '../../base/paths.js';
import { exists } from '../../gate/look.js';
import type { Command } from '../../process/launch.js';

/** The ways in which a package manager needs its registry. */
export type RegistryUse = 'install' | 'fetch' | 'publish';

const INSTALL =
  /^(i|in|ins|insta?|install?|isnta?l*|ci|ic|clean-install|add|u|up|update|upgrade|dedupe|un|uninstall|remove|r|rm|it|cit)$/;
/** npm takes any start of a command's name that fits no other. */
const PUBLISH = /^pu(b(l(i(sh?)?)?)?)?$/;
const LEADS_TO_A_VERB = /^(sta(ge?)|npm|recursive|workspaces?)$/;
const RUNS_SOMETHING = /^(run|run-script|exec|x|test|start|dlx)$/;
const FETCH = /^(dlx|create|init|view|info|show|outdated|audit|search|whoami|ping|fetch|dist-tag|deprecate|unpublish)$/;
const CHANGE =
  /^(npm )?(unpub\w*|(un)?deprecate|(dist-tags?|tag|owner|author|access|team|org|token|trust) (?!(ls|list|get)\b)\w+)\b/;
const TAKES_VALUE =
  /^(-w|-C|-F|-p|--(workspace|prefix|dir|cwd|filter|package|registry|userconfig|cache|loglevel|tag|access|otp|omit|include|before|os|cpu|libc|location|reporter|store-dir|install-strategy|save-prefix|allow-build|fetch-[a-z-]+|@[^=]*))$/;

/** The indexes of the words that are neither options nor their values. */
export function positions(args: readonly string[]): number[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return [...args.keys()].filter(
    (index) => index < end && !args[index]?.startsWith('-') && !TAKES_VALUE.test(args[index - 1] ?? ''),
  );
}

/** The verb and what follows it. To pnpm, -w takes no value. */
export function operandsOf({ tool, args }: Pick<Command, 'tool' | 'args'>): string[] {
  const words = args.filter((arg) => tool !== 'pnpm' || arg !== '-w');
  return positions(words).map((index) => words[index] ?? '');
}

function isInstalled(program: string | undefined): boolean {
  return (
    program !== undefined && lineage(process.cwd()).some((folder) => exists(join(folder, 'node_modules/.bin', program)))
  );
}

/** Undefined for a command that only runs something, such as `npm test`, or `npx` of a program that is installed. */
export function registryUseOf({ tool, args }: Command): RegistryUse | undefined {
  if (!['npm', 'npx', 'pnpm', 'yarn'].includes(tool)) return undefined;
  const words = operandsOf({ tool, args });
  const [verb = tool === 'yarn' ? 'install' : '', next] = tool === 'npx' ? ['exec', ...words] : words;
  // A word straight after an option that rw does not know may be its value, and the verb the next one.
  const mayBeValue =
    /^--[^=]+$/.test(args[(positions(args)[0] ?? 0) - 1] ?? '') &&
    ![INSTALL, FETCH, RUNS_SOMETHING].some((verbs) => verbs.test(verb));
  const verbs = LEADS_TO_A_VERB.test(verb) || mayBeValue ? words : [verb];
  if (tool !== 'npx' && verbs.some((word = '') => PUBLISH.test(word))) return 'publish';
  if (INSTALL.test(verb)) return 'install';
  if (tool.startsWith('np') && /^(exec|x)$/.test(verb)) return isInstalled(next) ? undefined : 'fetch';
  return FETCH.test(verb) ? 'fetch' : undefined;
}

export function isDryRun({ args, env }: Command): boolean {
  return args.some((arg) => /^--dry-run(=true)?$/.test(arg)) || env.npm_config_dry_run === 'true';
}

export function changesRegistry(command: Command): boolean {
  const isChange = command.tool !== 'npx' && CHANGE.test(operandsOf(command).join(' '));
  return !isDryRun(command) && (isChange || registryUseOf(command) === 'publish');
}

export function hasOption(args: readonly string[], name: string): boolean {
  return args.some((arg) => arg === `--${name}` || arg.startsWith(`--${name}=`));
}

/** False for `npm stage publish` and the like. */
export const isPlainPublish = ({ args }: Command): boolean => PUBLISH.test(args[positions(args)[0] ?? 0] ?? '');

/** Of npm or pnpm, into the project. An update asks what is newest, which no cache can say. */
export function isLocalInstall(command: Command): boolean {
  const { tool, args } = command;
  const [verb = ''] = operandsOf(command);
  const isGlobal = args.some((arg) => /^(-g|--global|--location=global)$/.test(arg));
  return /^p?npm$/.test(tool) && INSTALL.test(verb) && /^[iac]/.test(verb) && !isGlobal;
}
