// Runs the end-to-end tests that `npm test` leaves out.
import { runTests } from './runner.js';
import { QUICK } from './suites.js';

runTests(['test/commands', 'test/e2e'], process.argv.slice(2), new RegExp(`/(${QUICK.join('|')})$`));
