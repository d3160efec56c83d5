import { grantableValue } from '../agents/grantable.js';
import type { Agent } from '../agents/types.js';
import { unique } from '../base/lists.js';
import { isWithin } from '../base/paths.js';
import type { DenialRecord } from '../queue/denials.js';
import type { SettingChange } from './settings-text.js';

export interface Proposal {
  changes: SettingChange[];
  /** Folders that are granted for writing. A Linux sandbox passes over one that does not exist. */
  folders: string[];
  /** Wide grants, and denials that get none. */
  remarks: string[];
}

function proposeOne(agent: Agent, { capability, resource, isFolder }: DenialRecord): Partial<Proposal> {
  const permission = agent.permissions(process.platform)[capability];
  const refuse = (why: string): Partial<Proposal> => ({
    remarks: [`Not proposed: ${capability}${resource ? ` ${resource}` : ''}: ${why}.`],
  });
  if (capability === 'git-write')
    return refuse('the git directory holds hooks and settings that run outside the sandbox');
  if (!permission) return refuse(`${agent.title} has no narrow setting for it`);
  const { key } = permission;
  if (permission.type === 'switch') {
    const remark = `This is a wide grant: ${key.join('.')} opens ${permission.opens}. ${agent.title} has no narrower one.`;
    return { changes: [{ key, value: true }], remarks: [remark] };
  }
  const grantable = grantableValue(capability, resource, isFolder);
  if ('refusal' in grantable) return refuse(grantable.refusal);
  return { changes: [{ key, value: grantable.value }], folders: capability === 'write' ? [grantable.value] : [] };
}

/** The narrowest lasting change for these denials. They come from the sandbox, and are treated as its requests. */
export function proposeGrants(agent: Agent, denials: readonly DenialRecord[]): Proposal {
  const parts = denials.map((denial) => proposeOne(agent, denial));
  const folders = unique(parts.flatMap((part) => part.folders ?? []));
  const isCovered = (path: string): boolean => folders.some((other) => other !== path && isWithin(path, other));
  return {
    changes: parts.flatMap((part) => part.changes ?? []).filter(({ value }) => value === true || !isCovered(value)),
    folders: folders.filter((folder) => !isCovered(folder)),
    remarks: unique(parts.flatMap((part) => part.remarks ?? [])),
  };
}
