// Runs test files in the private world; unless told which, all that need nothing more installed.
import { runTests } from './runner.js';

runTests(['test/unit', 'test/commands', 'test/e2e'], process.argv.slice(2));
