import type { Command } from 'commander';

/** Adds a command to `rw`. Its action loads the command's file, so that only the one that runs is loaded. */
export type Define = (usage: string, description: string) => Command;
