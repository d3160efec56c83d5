import { basename } from 'node:path';
import type { CommandLine } from './command.js';

/** The exit codes by which a program that was told to be quiet says that it never got through. */
const NO_CONNECTION = new Map([
  ['curl', [5, 6, 7]],
  ['wget', [4]],
]);

export const saysNoConnection = ({ words }: CommandLine, exitCode: number): boolean =>
  NO_CONNECTION.get(basename(words[0] ?? ''))?.includes(exitCode) === true;
