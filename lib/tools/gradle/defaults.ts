// What mavenCentral() and its like stand for. Asking Gradle would start a daemon, so it is read from Gradle's own jars.

import { dirname, join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { abbreviateHome } from '../../base/paths.js';
import { isExposed } from '../../gate/exposed.js';
import { listFolder, realPath } from '../../gate/look.js';
import { findProgram } from '../../gate/programs.js';
import { MIB, readPlainFile } from '../../gate/read.js';
import type { ToolSetting } from '../project/settings.js';

export type Shorthand = 'mavenCentral' | 'google' | 'gradlePluginPortal';

/** A class keeps its constants as plain text. They are told apart by their paths. */
const PATHS: Record<Shorthand, RegExp> = {
  mavenCentral: /https:\/\/[a-z0-9.-]+\/maven2\//,
  google: /https:\/\/[a-z0-9.-]+\/dl\/android\//,
  gradlePluginPortal: /https:\/\/[a-z0-9.-]+\/m2/,
};

const below = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));

/** The user's own Gradle, and then those that a wrapper has downloaded. */
function installations(userHome: string): string[] {
  const program = findProgram('gradle');
  const own = program ? dirname(dirname(realPath(program))) : undefined;
  // Homebrew's program is a script, with Gradle itself in libexec.
  return [
    ...(own ? [own, join(own, 'libexec')] : []),
    ...below(join(userHome, 'wrapper/dists')).flatMap(below).flatMap(below),
  ];
}

export async function defaultRepositories(userHome: string): Promise<Partial<Record<Shorthand, ToolSetting>>> {
  const jar = installations(userHome)
    .flatMap((folder) => below(join(folder, 'lib/plugins')))
    .find((path) => /\/gradle-dependency-management-[\d.]+[^/]*\.jar$/.test(path));
  if (jar === undefined) return {};
  const { unzipSync } = await import('fflate');
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean =>
    name.endsWith('/DefaultBaseRepositoryFactory.class') && originalSize < MIB;
  const [bytes = []] = Object.values(attempt(() => unzipSync(readPlainFile(jar, 64 * MIB), { filter })) ?? {});
  const text = Buffer.from(bytes).toString('latin1');
  const origin = isExposed(jar)
    ? { source: abbreviateHome(jar), isUsers: false }
    : { source: "Gradle's default", isUsers: true };
  return Object.fromEntries(
    Object.entries(PATHS).flatMap(([name, path]) =>
      (path.exec(text) ?? []).map((value) => [name, { ...origin, value }]),
    ),
  );
}
