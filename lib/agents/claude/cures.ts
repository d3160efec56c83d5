import { join } from 'node:path';
import { abbreviateHome } from '../../base/paths.js';
import type { Cures, Grant, GrantNeed } from '../cures.js';
import {
  addVariables,
  grantByKeys,
  isLoopback,
  listsHost,
  ON_DENY_LIST,
  PRIVATE_LOOPBACK,
  WORKS_ANYWAY,
  type Verdict,
} from '../grants.js';
import type { Situation } from '../types.js';
import { isAttended } from './attendance.js';
import { once } from './once.js';
import { asksAboutNoHost, hostsOfRules, LOCAL_SETTINGS, mainCheckout, NETWORK_KEYS, readLayers } from './settings.js';

export async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const isMac = situation.platform === 'darwin';
  const asksNobody = await asksAboutNoHost(situation);
  const hostsOf = (list: string, rules: string): string[] => [
    ...settings.list('sandbox', 'network', list),
    ...settings.list('permissions', rules).flatMap((rule) => /^WebFetch\(domain:(.*)\)$/.exec(rule)?.[1] ?? []),
  ];
  const allowed = hostsOf('allowedDomains', 'allow');
  const denied = [...hostsOf('deniedDomains', 'deny'), ...hostsOfRules(settings, 'deny')];
  const key = (group: string, name: string): string[] => ['sandbox', group, name];
  const paths = (name: string): Verdict => {
    const list = key('filesystem', name);
    return { key: list, has: settings.list(...list), understandsTilde: true };
  };
  const binding = key('network', 'allowLocalBinding');
  const ports: Verdict = { key: binding, opens: 'ports', isOn: settings.get(...binding) === true };

  function permissionFor({ capability, resource, detail, variables }: GrantNeed): Verdict {
    if (capability === 'network') {
      if (isLoopback(resource)) return isMac ? ports : PRIVATE_LOOPBACK;
      if (isMac && detail === 'ssh') return 'on macOS, ssh does not get through its proxy';
      if (listsHost(denied, resource ?? '')) return ON_DENY_LIST;
      return listsHost(allowed, resource ?? '') ? WORKS_ANYWAY : { key: key('network', 'allowedDomains') };
    }
    if (capability === 'write') return variables ? WORKS_ANYWAY : paths('allowWrite');
    if (capability === 'read') return paths('allowRead');
    // On Linux each command has a loopback of its own to listen on.
    return capability === 'listen' ? (isMac ? ports : WORKS_ANYWAY) : undefined;
  }

  function forGood(needs: readonly GrantNeed[]): Grant {
    const main = mainCheckout(situation);
    const file = main === situation.project ? LOCAL_SETTINGS : join(main, LOCAL_SETTINGS);
    const grant = grantByKeys(file, needs, permissionFor);
    for (const need of needs.filter(({ variables }) => variables)) {
      addVariables(grant, need, main, ['env'], (name) => settings.get('env', name));
      // The other worktrees get the same variables, and so must be able to write there.
      for (const path of grant.opens.has(need) ? Object.values(need.variables ?? {}) : [])
        grant.changes.push({ key: key('filesystem', 'allowWrite'), add: abbreviateHome(join(main, path)), need });
    }
    return { ...grant, hasProxy: true, staysOutOfGit: true };
  }

  return {
    once: (needs) => once(needs, settings, denied, (need) => typeof permissionFor(need) === 'object'),
    forGood,
    isOff: settings.get('sandbox', 'enabled') !== true,
    denyList: denied,
    wouldAskAbout: (host) =>
      !listsHost(denied, host) &&
      (listsHost(hostsOfRules(settings, 'ask'), host) || (!asksNobody && !listsHost(allowed, host))),
    isAttended: () => isAttended(situation.env),
    unknownNetworkKey: settings.unknownKey(['sandbox', 'network'], NETWORK_KEYS),
  };
}
