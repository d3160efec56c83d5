// cargo builds every dependency anew when its home moves, as the paths of their sources change. So it moves only when it must.

import { findTool } from '../../gate/programs.js';
import { exec } from '../../gate/unguarded.js';

const MAY_DOWNLOAD =
  /^(add|update|install|search|info|fetch|vendor|generate-lockfile|-C|--manifest-path|--target)(=|$)/;
/** A grant is for installing, and these would use the user's token. */
const CHANGES_REGISTRY = /^(publish|yank|owner)$/;

/** Whether the command is to run with the user's own home for cargo, which it can only read. */
export async function keepsCargoHome(args: readonly string[]): Promise<boolean> {
  if (args.some((word) => CHANGES_REGISTRY.test(word))) return true;
  if (args.some((word) => MAY_DOWNLOAD.test(word))) return false;
  const cargo = findTool('cargo') ?? 'cargo';
  const host = /^host: (\S+)/m.exec((await exec([cargo, '-vV'])).stdout)?.[1];
  return host !== undefined && (await exec([cargo, 'fetch', '--locked', '--offline', '--target', host])).ok;
}
