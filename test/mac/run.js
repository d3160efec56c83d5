// `npm run test:mac [-- FILE…]`: the end-to-end tests again, in the world that `enter.js --near-mac` makes.
import { runTests } from '../world/runner.js';

// These are slow, and are about what a replay decides, which is the same on every system.
const LEFT_OUT =
  /\/(as-git-would|during-a-replay|holds|hostile-entries|like-git|nothing-lost|outcomes|stored-formats|stuck)\.test\.js$/;

runTests(['test/mac', 'test/e2e'], process.argv.slice(2), LEFT_OUT);
