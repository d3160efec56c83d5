import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { checkout } from './paths.js';

function testFiles(path) {
  if (!statSync(path).isDirectory()) return path.endsWith('.test.js') ? [path] : [];
  return readdirSync(path).flatMap((name) =>
    name === 'node_modules' || name === 'toolchains' ? [] : testFiles(join(path, name)),
  );
}

/** `words` are options for Node's runner, and paths, which take the place of the `usual` ones but for `leftOut`. */
export function runTests(usual, words, leftOut = /^$/) {
  const options = words.filter((word) => word.startsWith('-'));
  const given = words.filter((word) => !word.startsWith('-'));
  // `npm run test:real -- FILE` means that file, not the whole folder and then the file again.
  const paths = given.filter((path) => !given.some((other) => other.startsWith(`${path}/`)));
  const usualFiles = () =>
    usual.flatMap((path) => testFiles(join(checkout, path))).filter((file) => !leftOut.test(file));
  const files = paths.length > 0 ? paths.flatMap(testFiles) : usualFiles();
  const runner = ['--test', '--test-reporter=spec', `--test-concurrency=${availableParallelism()}`, ...options];
  process.exit(spawnSync(process.execPath, [...runner, ...files], { stdio: 'inherit' }).status ?? 1);
}
