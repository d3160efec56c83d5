// Runs test/unit/, which needs no namespace and no network, and so runs on any system.
import { runTests } from './runner.js';

runTests(['test/unit'], process.argv.slice(2));
