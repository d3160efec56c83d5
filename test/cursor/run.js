import { runTests } from '../world/runner.js';

runTests(['test/cursor'], process.argv.slice(2));
