// What a command line says about its output: whose words those are, and whether its exit status can be believed.

import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { attempt } from '../base/errors.js';
import { expandHome } from '../base/paths.js';
import { readPart } from '../gate/read.js';
import { stepsOf, type ShellStep } from '../shell/parse.js';
import { NOT_STARTED } from './rules/not-started.js';

/** Programs such as grep and cat: apart from errors, all that they print is quoted from elsewhere. */
const QUOTES =
  /^([efz]?grep|rg|ag|ack|z?cat|bat|head|tail|less|more|sed|[gm]?awk|jq|yq|cut|sort|uniq|nl|tac|diff|strings|wc|ls|find|fd|tree|man|journalctl|dmesg|tee|tr|column)$/;
const GIT_QUOTES = /^(log|show|diff|grep|blame|cat-file|shortlog|reflog|notes)$/;
/** Programs such as ssh, which print another machine's output, and need a socket to get it. */
const RELAYS =
  /^(ssh |(docker|podman|kubectl)( compose)? (logs|exec|run|build|up)\b|(gh|glab) (\w+ (view|diff|list|trace)|search|api)\b)/;
const SAYS_NOTHING =
  /^(cd|pushd|popd|echo|printf|true|false|:|test|\[\[?|sleep|export|set|exit|wait|pwd|date|for|in|which)$/;
/** How a relay's own failure to get through starts. */
const RELAY_FAILED =
  /^(ssh: |nc: |Connection closed by|Bad owner|\S+@\S+: Permission denied|(docker: |ERROR: )?(permission denied while|Cannot connect to|failed to connect to)|Unable to connect to the server|error connecting to|dial unix |(\w+ [\w ]+: )?(Get|Post) ")/i;
const SHELL_FAILED = /^(\S*\/)?((ba|z|da)?sh|\(eval\)):/;
const FILES_COMPARED = 8;
const BYTES_COMPARED = 2 ** 20;

const programOf = ({ words }: ShellStep): string => basename(words[0] ?? '');
const gitVerb = ({ words }: ShellStep): string =>
  words.find((word, index) => index > 0 && !word.startsWith('-') && !/^-[Cc]$/.test(words[index - 1] ?? '')) ?? '';
const quotes = (step: ShellStep): boolean =>
  QUOTES.test(programOf(step)) ||
  (programOf(step) === 'git' && GIT_QUOTES.test(gitVerb(step))) ||
  (programOf(step) === 'xargs' && step.words.some((word) => QUOTES.test(word)));
const relays = (step: ShellStep): boolean => RELAYS.test([programOf(step), ...step.words.slice(1)].join(' '));
const startsAnother = ({ words, hasSubstitution }: ShellStep): boolean =>
  hasSubstitution || words.some((word, index) => word === '-exec' && !QUOTES.test(words[index + 1] ?? ''));
const acts = (step: ShellStep): boolean =>
  startsAnother(step) || (!quotes(step) && !relays(step) && !SAYS_NOTHING.test(programOf(step)));

export class CommandLine {
  private readonly steps: ShellStep[];
  /** Where its relative paths start: an agent's command often begins with `cd`. */
  readonly folder: string;
  private quoted: string | undefined;

  /** An empty `text` is a command that the agent did not name. */
  constructor(
    readonly text: string,
    cwd: string,
  ) {
    this.steps = stepsOf(text || 'sh');
    const [first] = this.steps;
    this.folder = first?.words[0] === 'cd' ? resolve(cwd, expandHome(first.words[1] ?? '~')) : cwd;
  }

  /** The first program that does something. */
  get words(): string[] {
    return (this.steps.find((step) => acts(step) || relays(step)) ?? this.steps[0])?.words ?? [];
  }

  /** Its programs that do something, without the pipes and filters that an agent varies from one try to the next. */
  get essence(): string {
    return JSON.stringify(this.steps.filter(acts).map(({ words }) => words));
  }

  /** The name of each program in it. */
  get programs(): string[] {
    return this.steps.map(programOf);
  }

  /** The verbs of its git commands, if all of the output is theirs. */
  get gitVerbs(): string[] {
    const speaking = this.steps.filter(
      (step) => !SAYS_NOTHING.test(programOf(step)) && !(step.isPipedInto && quotes(step)),
    );
    return speaking.every((step) => programOf(step) === 'git' && !quotes(step)) ? speaking.map(gitVerb) : [];
  }

  get onlyQuotes(): boolean {
    return !this.steps.some(acts);
  }

  /** Whether a program in it may have failed while the whole exits 0. */
  get hidesStatus(): boolean {
    return this.steps.some(({ joint }, index) => joint === '&' || (joint !== '&&' && index < this.steps.length - 1));
  }

  get mayHideOutput(): boolean {
    return (
      this.steps.some(({ joint, redirects }) => joint.startsWith('|') || redirects) &&
      this.steps.some((step) => acts(step) || relays(step))
    );
  }

  get goesOnInBackground(): boolean {
    return this.steps.some(({ joint }) => joint === '&');
  }

  /** The files that got errors which the agent has not been shown. */
  get errorFiles(): string[] {
    return this.steps.filter(acts).flatMap(({ errorFile }) => (errorFile ? this.pathOf(errorFile) : []));
  }

  /** Whether its output may mix real errors with quoted text that `isOwn` cannot recognise. */
  get mayQuoteUnseen(): boolean {
    const isOpaque = (step: ShellStep): boolean =>
      relays(step) || (programOf(step) === 'git' && quotes(step) && gitVerb(step) !== 'diff');
    return !this.onlyQuotes && this.steps.some(isOpaque);
  }

  /** False for a line that it only printed: from a file, a commit, another machine, or its own text. */
  readonly isOwn = (line: string): boolean => {
    const text = line.trim();
    if (this.text.includes(text)) return false;
    if (NOT_STARTED.test(line) && !this.quotedText().includes(text)) return true;
    if (this.onlyQuotes && !this.isErrorOfAStep(line)) return false;
    const searchesFiles = this.steps.some((step) => /grep$|^rg$/.test(programOf(step)) && !step.isPipedInto);
    // grep writes the start of an error by itself, so a match may land behind that.
    if (searchesFiles && /^(grep: )?[^\s:]+:\d+:/.test(line) && !SHELL_FAILED.test(line)) return false;
    // grep puts a file's name and a line's number in front.
    return ![text, text.replace(/^([^\s:]+[:-])?(\d+[:\t-])?\s*/, '')].some((one) => this.quotedText().includes(one));
  };

  private pathOf(word: string): string {
    return resolve(this.folder, expandHome(word));
  }

  private isErrorOfAStep(line: string): boolean {
    return this.steps.some((step) => {
      if (relays(step) && (RELAY_FAILED.test(line) || line.includes(`${homedir()}/`))) return true;
      if (SHELL_FAILED.test(line) && new RegExp(`[ /]${programOf(step).replace(/\W/g, '.')}(: |$)`).test(line))
        return true;
      // A redirection is the shell's to fail.
      if (SHELL_FAILED.test(line))
        return (
          step.redirects !== undefined &&
          (/here.document/.test(line) || step.outputs.some((file) => line.includes(basename(file))))
        );
      if (programOf(step) === 'git') return /^(fatal|error|warning): /.test(line);
      return line.startsWith(`${programOf(step)}: `) || line.startsWith(`${step.words[0]}: `);
    });
  }

  /** The ends of the files that it quotes from, but for those that it has just written. */
  private quotedText(): string {
    const tees = this.steps.filter((step) => programOf(step) === 'tee').flatMap(({ words }) => words);
    const written = [...tees, ...this.steps.flatMap(({ outputs }) => outputs)].map((word) => this.pathOf(word));
    return (this.quoted ??= this.steps
      .filter(quotes)
      .flatMap(({ words }) => words.slice(1).filter((word) => !word.startsWith('-')))
      .map((word) => this.pathOf(word))
      .filter((file) => !written.includes(file))
      .slice(-FILES_COMPARED)
      .map((file) => attempt(() => readPart(file, -BYTES_COMPARED, BYTES_COMPARED).toString()) ?? '')
      .join('\n'));
  }
}
