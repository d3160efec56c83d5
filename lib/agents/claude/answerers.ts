// An Elicitation hook answers a question in the person's place, and an ElicitationResult hook changes their answer. Settings,
// skills, subagents and plugins can each declare one.

import { basename, dirname, join, resolve } from 'node:path';
import { attempt } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { abbreviateHome, lineage } from '../../base/paths.js';
import { exists, listFolder, realPath, stat } from '../../gate/look.js';
import { MIB, readSmallText } from '../../gate/read.js';
import { Layers } from '../../settings/layers.js';
import { readRows } from '../history.js';
import { asTable, asText } from '../hook-format.js';
import { lookAt } from '../launch.js';
import type { TurnEnd } from '../question.js';
import type { Situation } from '../types.js';
import { claudeHome, mainCheckout, readClaudeSettings } from './settings.js';

const EVENTS = ['Elicitation', 'ElicitationResult'];
/** The key in JSON or YAML, or an escaped letter, which could spell it. */
const DECLARATION = /Elicitation(Result)?["']?\s*:|\\(x|u00|U000000)[4-7]/;
const PATH_LIMIT = 20_000;

function mayDeclareOne(file: string): boolean {
  const text = readSmallText(realPath(file), 4 * MIB);
  if (text === undefined) return true;
  return DECLARATION.test(file.endsWith('.md') ? (/^\s*---[^]*?\n---/.exec(text)?.[0] ?? '') : text);
}

/** Past the limit rw cannot tell, and gives the path at which it stopped. */
function findInFolders(folders: readonly string[]): string | undefined {
  const paths = new Set(folders.map(realPath));
  for (const path of paths) {
    if (paths.size > PATH_LIMIT) return path;
    if (stat(path)?.isFile() && /(\.md|(hooks|plugin)[^/]*\.json|\/hooks\/.*\.json)$/.test(path) && mayDeclareOne(path))
      return path;
    for (const name of listFolder(path))
      if (name !== 'node_modules' && name !== '.git') paths.add(realPath(join(path, name)));
  }
  return undefined;
}

const valuesOf = (words: readonly string[], option: string): string[] =>
  words.flatMap((word, index) => {
    if (word.startsWith(`${option}=`)) return word.slice(option.length + 1);
    return word === option ? (words[index + 1] ?? []) : [];
  });

/** A skill's hooks last for the session. It may lie in any subfolder, and may have been deleted since. */
function skillsUsed(transcript: string): string[] {
  const rows = attempt(() => [...readRows<unknown>(transcript, /Base directory for this skill: /)]) ?? [];
  return rows.flatMap((row) => {
    const { isMeta, message } = asTable(row);
    const texts = isMeta ? [asTable(message).content].flat().map((part) => asText(asTable(part).text ?? part)) : [];
    return texts.flatMap((text) => /^Base directory for this skill: (.*)/.exec(text)?.[1] ?? []);
  });
}

export async function findOtherAnswerer(turn: TurnEnd, situation: Situation): Promise<string | undefined> {
  const { words } = await lookAt(turn.pid);
  const home = claudeHome(situation.env);
  const start = situation.env.CLAUDE_PROJECT_DIR ?? situation.project;
  const inStart = (path: string): string => resolve(start, path);
  if (words.some((word) => DECLARATION.test(word) || /^--plugin-(dir|url)/.test(word))) return 'an option of claude';

  const { all } = await readClaudeSettings(situation);
  const added = [...valuesOf(words, '--add-dir'), ...all.list('permissions', 'additionalDirectories')].map(inStart);
  const projects = unique([...lineage(start), ...lineage(situation.folder), mainCheckout(situation), ...added])
    .map((folder) => join(folder, '.claude'))
    .filter((folder) => folder !== home && exists(folder));
  const project = await Layers.read(
    situation,
    ...projects.flatMap((folder) => [join(folder, 'settings.json'), join(folder, 'settings.local.json')]),
    ...valuesOf(words, '--settings').flatMap((value) => (value.startsWith('{') ? [] : inStart(value))),
  );
  const settings = Layers.of(all, project);
  if (settings.fault) return 'a settings file that rw cannot read';
  const event = EVENTS.find((name) => settings.all('hooks', name).flat().length > 0);
  if (event) return settings.placeOf('hooks', event);

  // A plugin's hooks can be code, so one that lies in the project is never known to be harmless.
  const plugins = await Layers.read(situation, join(home, 'plugins/installed_plugins.json'));
  const installedAt = (name: string): string[] =>
    plugins
      .all('plugins', name)
      .flat()
      .map((one) => asText(asTable(one).installPath));
  const isLocal = (name: string): boolean =>
    /^(directory|file)$/.test(
      asText(project.get('extraKnownMarketplaces', name.split('@').at(-1) ?? '', 'source', 'source')),
    );
  const enabled = (layers: Layers): string[] =>
    layers.entries('enabledPlugins').flatMap(([name, isOn]) => (isOn ? name : []));
  const unknown = enabled(project).find((name) => isLocal(name) || installedAt(name).length === 0);
  if (unknown) return project.placeOf('enabledPlugins', unknown);
  const used = skillsUsed(turn.transcript);
  const skills = projects.flatMap((folder) =>
    listFolder(join(folder, 'skills')).map((name) => join(folder, 'skills', name)),
  );
  const found =
    skills.find((folder) => exists(join(folder, '.claude-plugin'))) ??
    used.find((folder) => basename(dirname(folder)) === 'skills' && !exists(join(folder, 'SKILL.md'))) ??
    findInFolders([
      ...[home, ...projects].flatMap((folder) => ['skills', 'agents', 'commands'].map((name) => join(folder, name))),
      ...used,
      ...enabled(settings).flatMap(installedAt).filter(Boolean),
    ]);
  return found && abbreviateHome(found);
}
