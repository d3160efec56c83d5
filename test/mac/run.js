// `npm run test:mac [-- FILE…]`: the end-to-end tests again, in the world that `enter.js --near-mac` makes.
import { runTests } from '../world/runner.js';

// These are slow, and about the queue and the replay, which are the same on every system.
const LEFT_OUT = /\/random-[^/]*$/;

runTests(['test/mac', 'test/e2e'], process.argv.slice(2), LEFT_OUT);
