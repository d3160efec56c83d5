// How runner.sh starts rw. A package that cannot be loaded must add nothing to the command's output.
try {
  require('../dist/commands/runner.js');
} catch (error) {
  if (process.env.RW_DEBUG) console.error(`rw debug: the package cannot be loaded: ${error.name}`);
}
