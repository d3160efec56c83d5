import type { Command } from 'commander';
import { basename } from 'node:path';
import { AGENT_NAMES } from '../agents/index.js';
import { print } from '../gate/show.js';
import { KINDS } from '../operations/index.js';
import { readQueue } from '../queue/read.js';
import { SETTING_VALUES } from '../user/settings.js';
import { chooseRepositories } from './shared/select.js';

const CHOICES: Record<string, readonly string[]> = {
  '--agent': AGENT_NAMES,
  config: Object.keys(SETTING_VALUES),
  replay: ['auto', 'ask', 'turn'],
  autoPush: ['true', 'false'],
};

async function operandsOf(command: string): Promise<readonly string[]> {
  if (command === 'agents') return AGENT_NAMES;
  if (command !== 'flush' && command !== 'drop') return [];
  const queues = await Promise.all(chooseRepositories().map((repository) => readQueue(repository, KINDS)));
  return queues.flatMap(({ entries }) => entries.map(({ id }) => id));
}

/** Prints what may follow `words`, the command line up to the word being typed. */
export async function complete(program: Command, [first = 'rw', ...rest]: string[]): Promise<void> {
  const words = basename(first) === 'rw-flush' ? ['flush', ...rest] : rest;
  if (words.length === 0) return print([...program.commands.map((command) => command.name()), '--help', '--version']);
  const command = program.commands.find((one) => one.name() === words[0]);
  const choices = Object.entries(CHOICES).find(([after]) => after === words.at(-1))?.[1];
  if (!command || words.includes('--')) return;
  print(choices ?? [...(await operandsOf(command.name())), ...command.options.flatMap(({ long }) => long ?? [])]);
}
