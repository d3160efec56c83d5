// An agent's command line, split into the programs that it runs. Nothing is evaluated.

import { homedir } from 'node:os';
import { forEachChild, parse, type Command, type Redirection, type SyntaxNode, type Word } from 'unbash';
import { attempt } from '../base/errors.js';

const LENGTH_LIMIT = 200_000;
/** Programs that only start the one named after their own options. */
const STARTERS = /^(timeout|time|nice|nohup|stdbuf|command|exec)$/;

export interface ShellStep {
  /** Without the variables and the starters before the program. */
  words: string[];
  /** The same words, as they were typed. */
  text: string;
  setsVariables: boolean;
  /** What ends it: `|`, `&&`, `;` and so on. Empty for the last. */
  joint: string;
  isPipedInto: boolean;
  /** It stands in brackets, a loop or a condition. */
  isNested: boolean;
  /** A word of it runs another command, as `$(…)` does. */
  hasSubstitution: boolean;
  /** `descriptor` is for `2>&1` and its like alone. */
  redirects?: 'file' | 'descriptor';
  /** The files that it writes to by `>`, `>>`, `2>` or `&>`. */
  outputs: string[];
  /** The one of them that gets its errors, if that starts empty. */
  errorFile?: string;
}

/** What a line that cannot be parsed counts as: some program, which may have done anything. */
const UNKNOWN: ShellStep = {
  ...{ words: ['sh'], text: 'sh', joint: ';', outputs: [] },
  ...{ setsVariables: false, isPipedInto: false, isNested: true, hasSubstitution: true },
};

const valueOf = (word: Word | undefined): string => word?.value.replace(/^\$(HOME\b|\{HOME\})/, homedir) ?? '';

function withoutStarters(words: readonly Word[]): readonly Word[] {
  if (!STARTERS.test(words[0]?.value ?? '')) return words;
  const program = words.findIndex(({ value }, index) => index > 0 && !/^[-\d]/.test(value));
  return program < 0 ? words : withoutStarters(words.slice(program));
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => void children.push(child));
  return children;
}

const substitutes = (node: SyntaxNode): boolean =>
  node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution' || childrenOf(node).some(substitutes);

function redirected(step: ShellStep, redirects: readonly Redirection[]): ShellStep {
  const outputs = [...step.outputs];
  let { errorFile, redirects: kind } = step;
  let emptied: string | undefined;
  for (const one of redirects) {
    const target = one.type === 'Redirect' ? valueOf(one.target) : '';
    const isOfErrors = one.descriptor?.type === 'FileDescriptor' && one.descriptor.value === 2;
    kind = /^[<>]&$/.test(one.operator) ? (kind ?? 'descriptor') : 'file';
    if (/^&?>[>|]?$/.test(one.operator)) outputs.push(target);
    if (one.operator === '&>' || (one.operator === '>' && isOfErrors)) errorFile = target;
    else if (one.operator === '>') emptied = target;
    else if (one.operator === '>&' && isOfErrors && target === '1') errorFile = emptied;
  }
  return { ...step, outputs, errorFile, redirects: kind };
}

function stepOf(command: Command): ShellStep[] {
  const hasSubstitution = substitutes(command);
  const given = [command.name ?? [], command.args].flat();
  const words = withoutStarters(
    given.map((one) => (one.type === 'Word' ? one : { ...one, type: 'Word', value: one.text })),
  );
  const step: ShellStep = {
    ...{ words: words.map(valueOf), text: words.map(({ text }) => text).join(' '), joint: '', outputs: [] },
    setsVariables: command.prefix.some(({ type }) => type === 'Assignment'),
    ...{ isPipedInto: false, isNested: false, hasSubstitution },
  };
  return [redirected(words.length > 0 ? step : { ...step, words: [':'] }, command.redirects)];
}

const endingIn = (steps: ShellStep[], joint: string | undefined): ShellStep[] =>
  steps.map((step, index) => (joint && index === steps.length - 1 && step.joint !== '&' ? { ...step, joint } : step));

function stepsIn(node: SyntaxNode): ShellStep[] {
  switch (node.type) {
    case 'Command':
      return stepOf(node);
    case 'Statement':
      return endingIn(stepsIn(node.command), node.background ? '&' : ';');
    case 'AndOr':
      return node.commands.flatMap((one, index) => endingIn(stepsIn(one), node.operators[index]));
    case 'Pipeline':
      return node.commands.flatMap((one, index) =>
        endingIn(stepsIn(one), node.operators[index]).map((step) =>
          index > 0 ? { ...step, isPipedInto: true } : step,
        ),
      );
    case 'Redirected':
      return stepsIn(node.command).map((step) => redirected(step, node.redirects));
    default:
      return childrenOf(node)
        .flatMap(stepsIn)
        .map((step) => ({ ...step, isNested: true }));
  }
}

function parseSteps(command: string): ShellStep[] | undefined {
  const script = parse(command);
  const steps = script.commands.flatMap(stepsIn);
  if (script.errors?.length) return undefined;
  return steps.map((step, index) => (index === steps.length - 1 && step.joint === ';' ? { ...step, joint: '' } : step));
}

export function stepsOf(command: string): ShellStep[] {
  return (command.length <= LENGTH_LIMIT && attempt(() => parseSteps(command))) || [UNKNOWN, { ...UNKNOWN, joint: '' }];
}
