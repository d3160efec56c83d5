// rw's MCP server in an agent's settings, and the hook that calls it at the end of a turn.

import { homedir } from 'node:os';
import { join } from 'node:path';
import { QUESTION_HOOK, SERVER_NAME, type QuestionSupport } from '../agents/question.js';
import type { Agent, InstalledHook } from '../agents/types.js';
import { attempt, UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { abbreviateHome, dataDir } from '../base/paths.js';
import { isChoice } from '../gate/environment.js';
import { realPath } from '../gate/look.js';
import { findProgram } from '../gate/programs.js';
import { run } from '../gate/run.js';
import { valueAt } from '../settings/change.js';
import { findOwnHook } from '../settings/hooks.js';
import { parseAnySettings, parseSettings } from '../settings/parse.js';
import type { OwnedChange } from '../settings/undo.js';
import { planEdit, readSettingsText, writeEdit } from './settings-file.js';
import { userHooksFile, userOwner } from './user-hooks.js';

const STOP = ['hooks', 'Stop'];
const PROXIES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'];

/** What git, ssh, gh, npm and rw need to reach a remote and to log in. */
const USUAL_VARIABLES = [
  ...['SSH_AUTH_SOCK', 'DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR', 'GIT_SSH_COMMAND', 'GIT_ASKPASS'],
  ...PROXIES.flatMap((name) => [name, name.toLowerCase()]),
  ...['SSL_CERT_FILE', 'SSL_CERT_DIR', 'GIT_SSL_CAINFO', 'NODE_EXTRA_CA_CERTS'],
  ...['GH_TOKEN', 'GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GH_HOST', 'GH_CONFIG_DIR', 'NPM_TOKEN', 'NODE_AUTH_TOKEN'],
  ...['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME', 'GIT_CONFIG_GLOBAL'],
  'RW_DISABLE',
];
const ALSO_NEEDED = /^(p?npm_config_|PNPM_HOME$|GIT_CONFIG_NOSYSTEM$|KRB5CCNAME$)/i;

/** With the usual ones go those of this shell that choose a login, and those that the user's .npmrc reads. */
function variablesToPass({ settingsVariables = [] }: Agent): string[] {
  const npmrc = attempt(() => readSettingsText(realPath(join(homedir(), '.npmrc')))) ?? '';
  return unique([
    ...USUAL_VARIABLES,
    ...settingsVariables,
    ...Object.keys(process.env).filter((name) => isChoice(name) || ALSO_NEEDED.test(name)),
    ...(npmrc.match(/(?<=\$\{)\w+/g) ?? []),
  ]);
}

export function findQuestionHook(agent: Agent): InstalledHook | undefined {
  const file = userHooksFile(agent);
  const settings = attempt(() => parseSettings(file, readSettingsText(realPath(file)) ?? ''));
  const own = findOwnHook(valueAt(settings, STOP), SERVER_NAME);
  return own && { ...own, file, event: 'Stop' };
}

/** An agent with no program on the PATH is an editor's or a desktop app's, which updates itself. */
async function requireNewEnough({ title, programs: [name = ''] }: Agent, { since }: QuestionSupport): Promise<void> {
  const { stdout } = findProgram(name) ? await run([name, '--version'], { timeoutMs: 10_000 }) : { stdout: '' };
  const [version = since] = /\d+\.\d+\.\d+/.exec(stdout) ?? [];
  if (version.localeCompare(since, 'en', { numeric: true }) < 0)
    throw new UserError(`it takes ${title} ${since}, and this is ${version}. Update that, and run rw setup again.`);
}

async function addServer(agent: Agent, { serverFile, serverTable, variablesKey }: QuestionSupport): Promise<boolean> {
  const [file, key, owners] = [serverFile(process.env), [serverTable, SERVER_NAME], [userOwner(agent)]];
  const text = readSettingsText(file) ?? '';
  const command = valueAt(await parseAnySettings(file, text), [...key, 'command']);
  if (command !== undefined && !String(command).endsWith('/rw-flush/launch'))
    throw new UserError(`${abbreviateHome(file)} has another server called ${SERVER_NAME}. Rename it.`);
  const addAll = (list: string, items: string[]): OwnedChange[] =>
    items.map((add) => ({ key: [...key, list], add, owners }));
  const edit = await planEdit(file, [
    { key: [...key, 'command'], set: join(dataDir(), 'launch'), owners },
    ...addAll('args', ['ask', agent.name]),
    ...(variablesKey ? addAll(variablesKey, variablesToPass(agent)) : []),
  ]);
  if (edit.after !== edit.before) await writeEdit(edit);
  return edit.after !== edit.before;
}

/** Resolves to whether a file changed. The server comes first, as the agent complains of a hook that has none. */
export async function addQuestion(agent: Agent, support: QuestionSupport): Promise<boolean> {
  const hasHook = findQuestionHook(agent) !== undefined;
  if (!hasHook) await requireNewEnough(agent, support);
  const hasChanged = await addServer(agent, support);
  const change = { key: STOP, add: { hooks: [QUESTION_HOOK] }, owners: [userOwner(agent)] };
  if (!hasHook) await writeEdit(await planEdit(userHooksFile(agent), [change]));
  return hasChanged || !hasHook;
}
