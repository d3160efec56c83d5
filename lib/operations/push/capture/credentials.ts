import { homedir } from 'node:os';
import { join } from 'node:path';
import { expandHome, xdgDir } from '../../../base/paths.js';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { thisMachine } from '../../../diagnose/machine.js';
import { scanText } from '../../../diagnose/scanner.js';
import type { Finding, Scanned } from '../../../diagnose/types.js';
import { PROBE_DEADLINE_MS } from '../../../gate/network/types.js';
import { AS_THE_CALLER } from '../../../gate/unguarded.js';
import { parseGitUrl } from '../../../git/url.js';
import { isReadDenied } from '../../../probe/files.js';
import { endpointOf } from '../../../probe/git-remote.js';
import { findHiddenKey } from '../../../probe/keys.js';
import type { Ended } from '../../types.js';
import type { PushContext } from './context.js';

const SSH_FAILED =
  /permission denied \(|host key verification failed|no such identity|could not resolve hostname|can't open user config|bad owner or permissions/i;
const NO_PASSWORD =
  /could not read (Username|Password)|Authentication failed|unable to (get|read) (password|credential)/;

/** Whether the sandbox has blanked, for this command, a setting that the user's own files give. */
function isBlanked({ config }: PushContext, key: RegExp): boolean {
  const settings = config.settings.filter((setting) => key.test(setting.key));
  return (
    settings.some(({ scope, value }) => scope !== 'command' && value) &&
    settings.at(-1)?.scope === 'command' &&
    settings.at(-1)?.value === ''
  );
}

function hiddenHelper(push: PushContext): Finding | undefined {
  if (push.config.get('credential.helper') === '' && isBlanked(push, /^credential\.(.*\.)?helper$/)) {
    return { capability: 'credentials', resource: null, detail: 'helper', reach: 'denied' };
  }
  const helpers = [
    ...push.config.all('credential.helper'),
    ...push.config.named('credential', 'helper').map(([, value]) => value),
  ];
  const files = helpers.flatMap((helper) => [
    ...(helper.match(/~?\/[^\s'"]+/g) ?? []),
    ...(helper === 'store'
      ? ['~/.git-credentials', join(xdgDir('XDG_CONFIG_HOME', '.config'), 'git/credentials')]
      : []),
    ...(/\bgh auth/.test(helper) ? [join(xdgDir('XDG_CONFIG_HOME', '.config'), 'gh/hosts.yml')] : []),
  ]);
  const resource = [...files.map(expandHome), join(homedir(), '.gitconfig'), join(homedir(), '.netrc')].find(
    isReadDenied,
  );
  return resource === undefined ? undefined : { capability: 'read', resource, detail: 'helper', reach: 'denied' };
}

async function hiddenKey(push: PushContext, url: string, text: string): Promise<Finding | undefined> {
  if (
    isBlanked(push, /^core\.sshcommand$/) ||
    (push.config.get('core.sshcommand') === '' && /cannot run :|unable to fork/.test(text))
  ) {
    return { capability: 'credentials', resource: 'core.sshCommand', detail: 'helper', reach: 'denied' };
  }
  const found = SSH_FAILED.test(text)
    ? findHiddenKey((await endpointOf(push.config, url, push.target, AS_THE_CALLER))?.keys ?? [])
    : undefined;
  if (found === 'agent')
    return /permission denied \(/i.test(text)
      ? { capability: 'unix-socket', resource: null, detail: 'no-ssh-agent', reach: 'denied' }
      : undefined;
  return found && { capability: 'read', resource: found.file, detail: 'ssh-files', reach: 'denied' };
}

export const NO_PROMPTS = { GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '', SSH_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never' };

/** What git wrote on a terminal was not read. A dry run, which sends nothing, is turned away in the same words. */
async function wordsOfDryRun(push: PushContext, url: string): Promise<Scanned> {
  const args = ['push', '--dry-run', '--no-verify', '--no-recurse-submodules', '--', url, ':refs/heads/rw-dry-run'];
  const { stderr } = await push.git(args, { env: NO_PROMPTS, detached: true, timeoutMs: PROBE_DEADLINE_MS });
  return scanText(stderr, thisMachine());
}

/** For a push that reached its host: what the sandbox keeps from it that would have let it in. */
export async function findHiddenCredentials(push: PushContext, ended: Ended): Promise<Finding[]> {
  const evidence = await probesFromHere();
  if (evidence.sandbox === null) return [];
  const url = push.urls[0]?.shown ?? '';
  const output = ended.wasRead ? ended.output : await wordsOfDryRun(push, url);
  const isSsh = parseGitUrl(url)?.protocol === 'ssh';
  const hidden = isSsh
    ? await hiddenKey(push, url, output.tail)
    : NO_PASSWORD.test(output.tail)
      ? hiddenHelper(push)
      : undefined;
  const stores = output.suspicions.filter(
    ({ capability, detail }) => capability === 'credentials' || detail === 'ssh-agent',
  );
  return (await realDenials(stores, evidence, hidden ? [hidden] : [])).findings;
}
