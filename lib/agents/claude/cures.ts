import type { Cures } from '../cures.js';
import { grantByKeys, isLoopback, listsHost, ON_DENY_LIST, PRIVATE_LOOPBACK, type Permission } from '../grants.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';
import { LOCAL_SETTINGS, readLayers } from './settings.js';

export async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const isMac = situation.platform === 'darwin';
  const asksNobody = ['strictAllowlist', 'allowManagedDomainsOnly'].some(
    (name) => settings.get('sandbox', 'network', name) === true,
  );
  const hostsOf = (list: string, rules: string): string[] => [
    ...settings.list('sandbox', 'network', list),
    ...settings.list('permissions', rules).flatMap((rule) => /^WebFetch\(domain:(.*)\)$/.exec(rule)?.[1] ?? []),
  ];
  const [allowed, denied] = [hostsOf('allowedDomains', 'allow'), hostsOf('deniedDomains', 'deny')];
  function permissionFor({ capability, resource, detail }: Need): Permission | string | undefined {
    const key = (group: string, name: string): string[] => ['sandbox', group, name];
    if (capability === 'network') {
      if (isLoopback(resource))
        return isMac ? { key: key('network', 'allowLocalBinding'), opens: 'every local port' } : PRIVATE_LOOPBACK;
      if (isMac && detail === 'ssh') return 'on macOS, ssh does not get through its proxy';
      if (listsHost(allowed, resource ?? '')) return 'it is allowed already';
      return listsHost(denied, resource ?? '') ? ON_DENY_LIST : { key: key('network', 'allowedDomains') };
    }
    if (capability === 'write' || capability === 'read')
      return { key: key('filesystem', capability === 'write' ? 'allowWrite' : 'allowRead') };
    return capability === 'listen' && isMac
      ? { key: key('network', 'allowLocalBinding'), opens: 'every local port' }
      : undefined;
  }
  return {
    once(needs) {
      const isHost = (need: Need): boolean =>
        need.capability === 'network' &&
        need.resource !== null &&
        typeof permissionFor(need) === 'object' &&
        !isLoopback(need.resource);
      const hosts = JSON.stringify(needs.map(({ resource }) => resource));
      return [
        ...(needs.every(isHost) ? [{ text: `allowed_domains: ${hosts} if you are in auto mode` }] : []),
        ...(settings.get('sandbox', 'allowUnsandboxedCommands') === false
          ? []
          : [{ text: 'dangerouslyDisableSandbox: true', liftsEverything: true }]),
      ];
    },
    forGood: (needs) => grantByKeys(LOCAL_SETTINGS, needs, permissionFor),
    denyList: denied,
    wouldAskAbout: (host) => !asksNobody && !listsHost([...allowed, ...denied], host),
  };
}
