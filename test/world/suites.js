// The end-to-end tests that `npm test` runs, the longest first. It has three minutes on two cores, and
// `npm run test:slow` has the rest.
export const QUICK = [
  'e2e/no-escape',
  'e2e/content',
  'e2e/main-job',
  'commands/doctor',
  'e2e/no-false-blame',
  'e2e/gate',
  'commands/setup',
  'e2e/stored-formats',
  'commands/defer',
  'e2e/hostile-entries',
  'commands/agents',
  'e2e/pre-push',
  'e2e/during-a-replay',
  'e2e/signals',
].map((name) => `test/${name}.test.js`);
