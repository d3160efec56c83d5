// Where a wrapper enters. Each part is loaded when it is needed, with `require`: `import()` would first start the ES
// module loader, and every push would pay for it. A part that cannot be loaded leaves the tool to run unwatched.
import { attempt } from '../base/errors.js';
import { exitAs, type Call, type Ending } from './launch.js';
import { wrapPush } from './push.js';
import { keepIgnoring, watch } from './watch.js';

const SPARE_PIPE = 9;

interface ParsedCall extends Call {
  isPush: boolean;
  ignoredSignals: NodeJS.Signals[];
}

function parseCall([tool = '', program = '', facts = '', ...args]: string[]): ParsedCall {
  const words = facts.split(' ');
  const { RW_NODE_OPTIONS: nodeOptions, ...inherited } = process.env;
  const env = nodeOptions === undefined ? inherited : { ...inherited, NODE_OPTIONS: nodeOptions };
  const extraFds = words.map(Number).filter(Boolean);
  const launch = { program, args, env, extraFds };
  const sparePipe = words.includes('pipe') ? SPARE_PIPE : undefined;
  const ignoredSignals = words.filter((word): word is NodeJS.Signals => word.startsWith('SIG'));
  const [maybeSandboxed, isPush] = [words.includes('sandbox'), words.includes('push')];
  return { tool, launch, sparePipe, ignoredSignals, maybeSandboxed, isPush };
}

async function wrapOther(call: Call): Promise<Ending> {
  const tools = attempt(() => module.require('./tool.js') as typeof import('./tool.js'));
  return tools?.wrapTool(call) ?? watch(call.launch);
}

export async function main(argv: string[]): Promise<never> {
  const call = parseCall(argv);
  keepIgnoring(call.ignoredSignals);
  return exitAs(await (call.isPush ? wrapPush(call) : wrapOther(call)));
}
