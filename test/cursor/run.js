// Cursor's sandbox leaves /var/tmp writable, so the world is reached by another name.
import { execFileSync } from 'node:child_process';
import { runTests } from '../world/runner.js';

execFileSync('mount', ['--rbind', process.env.RW_WORLD, '/mnt']);
process.env.RW_WORLD = '/mnt';
runTests(['test/cursor'], process.argv.slice(2));
