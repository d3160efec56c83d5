import { join } from 'node:path';
import { anyOf, lineAfter } from '../../../base/text.js';
import type { Approval } from '../../../gate/approval.js';
import { approvedEnv, LOGIN, safeEnv } from '../../../gate/environment.js';
import { requireProgram, runApproved, type ExecOptions, type ExecResult } from '../../../gate/run.js';
import { makeUniqueFolder, writeQuickly } from '../../../gate/write.js';
import { createBare } from '../../../git/bare.js';
import { complaintOf, makeGit, type Git } from '../../../git/command.js';
import { isTrue, settingsAsEnv } from '../../../git/config.js';
import { pushUrls, remoteNames } from '../../../git/remotes.js';
import type { Target } from '../../../git/target.js';
import { parseGitUrl, publicUrl } from '../../../git/url.js';
import { TransportError, type Failure } from '../../../reasons/failures.js';
import { doubtOf } from '../../../reasons/holds.js';
import { transportSettings } from '../../../trust/transport-settings.js';
import type { Workspace } from '../../../workspace/open.js';
import type { Result, Terminal } from '../../types.js';

/** The one remote of the repository that rw pushes from. */
export const REMOTE = 'rw';

const LIST_TIMEOUT_MS = 30_000;
/** Git reports progress all through a transfer. But the remote's hooks may think for a while, and a passphrase takes typing. */
const SILENCE_MS = 3 * 60_000;
const TRANSFER_TIMEOUT_MS = 30 * 60_000;
const PROGRESS =
  /^(remote: )?([\w ]+: +\d+% \(\d+\/\d+\)|(Enumerating objects|Counting objects|Checking connectivity): \d|Delta compression using|Total \d+ \(delta)/;

function withoutProgress(result: ExecResult): ExecResult {
  const lines = result.stderr.split(/[\r\n]+/).filter((line) => !PROGRESS.test(line));
  return { ...result, stderr: lines.join('\n') };
}

/** Git's failure to talk to the remote, as a result. Any other error is not the entry's, and is thrown on. */
export function asResult(error: unknown): Result & { reason: Failure } {
  if (!(error instanceof TransportError)) throw error;
  return { state: error.kind, reason: error.failure };
}

const NEEDS_PASSWORD =
  /could not read (Username|Password)|Authentication failed|Permission denied \(|Host key verification failed/;
const NO_CONNECTION =
  /not resolve|unable to look up|(n't|not|to) connect|connect to host|unreachable|no route|tunnel|not permitted/;
const CUT_OFF = /timed out|connection (refused|reset|closed)|empty reply|hung up|early EOF|unexpected disconnect/;
const BROKEN_TRANSFER = /(recv|send) failure|broken pipe|transfer closed|(error:|HTTP) (5\d\d|40[78]|429)/;
/** Something other than the git server answered, as a hotel's sign-in page does. */
const IMPOSTOR =
  /is this a git repository|from redirection|redirects followed|http-push|dumb http|bad line length|invalid server response/;
const BAD_TLS = /SSL|TLS|certificate/;
const UNREACHABLE = anyOf(NO_CONNECTION, CUT_OFF, BROKEN_TRANSFER, IMPOSTOR, BAD_TLS);
const REFUSED =
  /(error:|HTTP) 4(?!0[78]|29)\d\d|receiving end does not support|repository .*not found|does not appear to be a git repository/i;
const LACKS_OBJECTS = /from promisor remote/;

/** A repository called openssl, or a host called tunnel, says nothing of what went wrong. */
function withoutNames(stderr: string, url: string): string {
  const names = new Set(
    url
      .toLowerCase()
      .replace(/\.git\/?$/, '')
      .split(/[/:@]/),
  );
  const isName = (word: string): boolean =>
    /[/.]\w/.test(word) &&
    word
      .toLowerCase()
      .split(/[/:@'"]|\.git\b/)
      .some((part) => part && names.has(part));
  return stderr.replace(/\S+/g, (word) => (isName(word) ? '' : word));
}

const TYPED_PASSWORD_HELPER = `!f() { [ "$1" != get ] || printf 'username=%s\\npassword=%s\\n' "$RW_USERNAME" "$RW_PASSWORD"; }; f`;

/** The configured URL that the target's stands for: it may carry a credential that the target does not. */
export function actualUrl({ config, repository }: Workspace, { url, remote }: Target): string {
  const names = remoteNames(config).sort((a, b) => Number(b === remote) - Number(a === remote));
  const configured = names
    .flatMap((name) => pushUrls(config, name))
    .find((one) => publicUrl(one, repository.worktree) === url);
  return url.startsWith('/') ? url : (configured ?? url);
}

export function pushesTo({ config, repository }: Workspace, remote: string, url: string): boolean {
  return pushUrls(config, remote).some((one) => publicUrl(one, repository.worktree) === url);
}

/** The target's remote, if that still pushes to the target's URL. */
export function liveRemote(workspace: Workspace, { url, remote }: Target): string | null {
  const isLive = remote !== null && pushesTo(workspace, remote, url);
  return isLive && remoteNames(workspace.config).includes(remote) ? remote : null;
}

function checkedSettings(workspace: Workspace, target: Target): [string, string][] {
  const ownPrefix = `remote.${liveRemote(workspace, target)}.`;
  const settings = transportSettings(workspace.config).flatMap(({ key, value }): [string, string][] => {
    // The URL is already rewritten, and must not be again.
    if (key.startsWith('url.') || key.endsWith('.vcs')) return [];
    if (!key.startsWith('remote.')) return [[key, value]];
    return key.startsWith(ownPrefix) ? [[`remote.${REMOTE}.${key.slice(ownPrefix.length)}`, value]] : [];
  });
  // A partial clone lacks old files. Negotiating shows that the remote has them, and failing that they come from there.
  const { config } = workspace;
  const isPartial =
    config.get('extensions.partialclone') ?? config.named('remote', 'promisor').some(([, value]) => isTrue(value));
  if (isPartial)
    settings.push(
      ['push.negotiate', 'true'],
      [`remote.${REMOTE}.promisor`, 'true'],
      [`remote.${REMOTE}.partialclonefilter`, 'blob:none'],
    );
  return [...settings, [`remote.${REMOTE}.url`, actualUrl(workspace, target)], ['core.hooksPath', '/dev/null']];
}

/** The git that serves a local remote reads `safe.directory` from the user's own files alone. */
function safeDirectories({ config }: Workspace): string {
  const own = config.settings.filter(
    ({ key, scope }) => key === 'safe.directory' && (scope === 'system' || scope === 'global'),
  );
  return own
    .map(({ value }) => `[safe]\ndirectory = "${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`)
    .join('');
}

/** Git in a bare repository of rw's own that knows one URL, the checked settings, and the workspace's objects. */
export class Transport {
  readonly folder: string;
  private settings: [string, string][];
  private readonly protocol: string;
  private typed: NodeJS.ProcessEnv | undefined;
  /** A remote that has hung once is not waited for again. */
  private hang: ExecResult | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly target: Target,
    private readonly terminal: Terminal | undefined,
    private readonly approval: () => Approval | undefined = () => undefined,
  ) {
    this.folder = makeUniqueFolder(join(workspace.scratch, 'push-'));
    createBare(this.folder, { like: workspace, borrow: [join(workspace.viewDir, 'objects')] });
    writeQuickly(join(this.folder, 'global'), safeDirectories(workspace));
    this.settings = checkedSettings(workspace, target);
    this.protocol = parseGitUrl(target.url)?.protocol ?? 'none';
  }

  get git(): Git {
    const { env, unaskedEnv, repository, scratch, holds } = this.workspace;
    const gitVariables = {
      ...this.typed,
      ...settingsAsEnv(this.settings),
      GIT_DIR: this.folder,
      GIT_CONFIG_GLOBAL: join(this.folder, 'global'),
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ALLOW_PROTOCOL: this.protocol === 'http' ? 'http:https' : this.protocol,
    };
    const git = [requireProgram('git')];
    const approval = this.approval();
    if (!approval) return makeGit(git, { cwd: scratch, env: unaskedEnv, gitVariables });
    // The question has shown each setting that names a file in the workspace, and such a name may be relative.
    const cwd = holds.some((hold) => doubtOf(hold) === 'exposed') ? repository.worktree : scratch;
    const ownHelper = holds.some(({ code }) => code === 'program-not-found') ? { PATH: env.PATH } : {};
    return makeGit(git, { cwd, env: { ...approvedEnv(approval, env), ...ownHelper }, gitVariables }, (...call) =>
      runApproved(approval, ...call),
    );
  }

  /** What plain git would have had to log in with. */
  private withheldLogins(): string[] {
    const given = safeEnv(this.workspace.unaskedEnv);
    return Object.keys(this.workspace.env).filter((name) => LOGIN.test(name) && given[name] === undefined);
  }

  /** Another repository for the same remote, which knows a password that was typed for this one. */
  anew(): Transport {
    const other = new Transport(this.workspace, this.target, this.terminal, this.approval);
    [other.settings, other.typed] = [[...this.settings], this.typed];
    return other;
  }

  /** Runs a command that only asks the remote something. */
  ask(args: readonly string[]): Promise<ExecResult> {
    return this.contact(args, this.terminal ? {} : { timeoutMs: LIST_TIMEOUT_MS });
  }

  /** Runs a push or a fetch, which must have `--progress`. */
  transfer(args: readonly string[], input?: string): Promise<ExecResult> {
    return this.contact(args, { input, timeoutMs: this.terminal ? undefined : TRANSFER_TIMEOUT_MS });
  }

  /** Only at a terminal may git ask for anything. */
  private async contact(args: readonly string[], options: ExecOptions): Promise<ExecResult> {
    if (this.hang) return this.hang;
    const { terminal } = this;
    const mayPrompt = terminal && this.protocol === 'ssh';
    if (mayPrompt) terminal.clear();
    const env = mayPrompt ? {} : { GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never', SSH_ASKPASS_REQUIRE: 'never' };
    const result = withoutProgress(
      await this.git(args, { ...options, env, silenceMs: SILENCE_MS, detached: !terminal }),
    );
    if (result.exitCode === null) this.hang = result;
    const shouldAsk = !result.ok && terminal && !mayPrompt && !this.typed && NEEDS_PASSWORD.test(result.stderr);
    return shouldAsk && (await this.askPassword()) ? this.contact(args, options) : result;
  }

  /** A replay connects more than once, so git asks here, once, and the answer is kept in memory. */
  private async askPassword(): Promise<boolean> {
    this.terminal?.clear();
    const { ok, stdout } = await this.git(['credential', 'fill'], {
      input: `url=${actualUrl(this.workspace, this.target)}\n\n`,
    });
    this.typed = { RW_USERNAME: lineAfter(stdout, 'username='), RW_PASSWORD: lineAfter(stdout, 'password=') };
    this.settings.push(['credential.helper', TYPED_PASSWORD_HELPER]);
    return ok;
  }

  errorFor({ stderr: whole, exitCode }: ExecResult): TransportError {
    const words = complaintOf(whole) || 'git was cut off';
    const stderr = withoutNames(whole, this.target.url);
    const failed = new TransportError('failed', { code: 'git-failed', words });
    if (NEEDS_PASSWORD.test(stderr))
      return this.terminal
        ? failed
        : new TransportError('needs-password', { code: 'needs-password', without: this.withheldLogins() });
    if (LACKS_OBJECTS.test(stderr) && !NO_CONNECTION.test(stderr))
      return new TransportError('failed', { code: 'lacks-objects' });
    const isPassing = exitCode === null || (UNREACHABLE.test(stderr) && !REFUSED.test(stderr));
    return isPassing ? new TransportError('unreachable', { code: 'unreachable', words }) : failed;
  }
}
