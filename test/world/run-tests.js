// Runs test files in the private world; unless told which, the quick ones.
import { runTests } from './runner.js';
import { QUICK } from './suites.js';

runTests([...QUICK, 'test/unit'], process.argv.slice(2));
