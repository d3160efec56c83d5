// Runs the test files under the given paths; with none, all that need nothing more installed.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { checkout } from './paths.js';

function testFiles(path) {
  if (!statSync(path).isDirectory()) return path.endsWith('.test.js') ? [path] : [];
  return readdirSync(path).flatMap((name) => (name === 'tools' ? [] : testFiles(join(path, name))));
}

const options = process.argv.slice(2).filter((word) => word.startsWith('-'));
const given = process.argv.slice(2).filter((word) => !word.startsWith('-'));
// `npm run test:real -- FILE` means that file, not the whole folder and then the file again.
const paths = given.filter((path) => !given.some((other) => other.startsWith(`${path}/`)));
const files =
  paths.length > 0
    ? paths.flatMap(testFiles)
    : testFiles(join(checkout, 'test')).filter((file) => !file.includes('/test/real/'));
const runner = ['--test', '--test-reporter=spec', `--test-concurrency=${availableParallelism()}`, ...options];
process.exit(spawnSync(process.execPath, [...runner, ...files], { stdio: 'inherit' }).status ?? 1);
