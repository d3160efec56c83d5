// What `hooks/runner.sh` and `bin/rw` start:
//   before|after --NAME=VALUE… -- ARG…    round a watched command; before goes on to stand by if a failure is likely
//   look --NAME=VALUE… -- ARG…            whether there is a sandbox that has no marker
//   stand-by --NAME=VALUE… -- ARG…        after, for a command that has yet to end
//   --prepare-run run [--] PROGRAM …      prints the wrapper that starts the command of `rw run`
import { restoreVariables } from '../base/aside.js';
import { swallow } from '../base/debug.js';
import { EXIT } from '../base/errors.js';
import { after, before, endWithRunner, look, parseStep, standBy } from '../wrap/steps.js';

async function main([step, ...argv]: string[]): Promise<void> {
  restoreVariables();
  if (step === '--prepare-run') return (await import('./run.js')).printStarter(argv[argv[1] === '--' ? 2 : 1] ?? '');
  const { facts, call } = parseStep(argv);
  endWithRunner(facts);
  if (step === 'look') return look(call);
  if (facts.kind === 'run') return (await import('./run.js')).afterRun(call, facts);
  if (step === 'stand-by') return standBy(call, facts);
  return (step === 'before' ? before : after)(call, facts);
}

main(process.argv.slice(2)).then(
  () => process.exit(),
  (error) => (swallow(error), process.exit(EXIT.failed)),
);
