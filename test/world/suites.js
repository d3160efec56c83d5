// The end-to-end tests that `npm test` runs. It has three minutes on two cores, and `npm run test:slow` has the rest.
export const QUICK = [
  ...['agents', 'defer', 'doctor', 'setup', 'why'].map((name) => `test/commands/${name}.test.js`),
  ...['main-job', 'no-escape', 'content', 'pre-push', 'signals', 'stored-formats'].map(
    (name) => `test/e2e/${name}.test.js`,
  ),
];
