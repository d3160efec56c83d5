// Why a sandbox cannot start on this machine, and the repair. rw prints that, and never applies it.

import { abbreviateHome, lineage } from '../base/paths.js';
import { quoted } from '../base/text.js';
import { exists, readLink } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';

export interface StartFault {
  /** Follows "as". */
  cause: string;
  /** An instruction for the user. */
  repair: string;
}

const APPARMOR_PROFILE = 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }';
const RESTRICTING_PROFILE = '/etc/apparmor.d/bwrap-userns-restrict';
const PACKAGES: Record<string, string> = { bwrap: 'bubblewrap', rg: 'ripgrep' };

/** What is asked of the machine. */
export interface System {
  sysctl(name: string): string | undefined;
  exists(path: string): boolean;
}

const THIS_SYSTEM: System = {
  sysctl: (name) => readSmallText(`/proc/sys/${name.replaceAll('.', '/')}`)?.trim(),
  exists,
};

function switchedOff(name: string, value: number): StartFault {
  const repair = `run sudo sysctl -w ${name}=${value}, and keep that line in a file in /etc/sysctl.d`;
  return { cause: `user namespaces are switched off (${name} is 0)`, repair };
}

function appArmor(system: System): StartFault {
  const file = '/etc/apparmor.d/bwrap';
  const first = system.exists(RESTRICTING_PROFILE) ? `sudo aa-disable ${RESTRICTING_PROFILE}; ` : '';
  const repair = `give bwrap a profile: ${first}echo '${APPARMOR_PROFILE}' | sudo tee ${file} && sudo apparmor_parser -r ${file}`;
  return { cause: 'AppArmor keeps user namespaces from bwrap', repair };
}

function namespaceFault(words: string, system: System): StartFault | undefined {
  if (system.sysctl('user.max_user_namespaces') === '0') return switchedOff('user.max_user_namespaces', 15000);
  if (system.sysctl('kernel.unprivileged_userns_clone') === '0')
    return switchedOff('kernel.unprivileged_userns_clone', 1);
  if (/-Microsoft$/.test(system.sysctl('kernel.osrelease') ?? ''))
    return { cause: 'WSL 1 has no namespaces', repair: 'move to WSL 2: wsl --set-version DISTRIBUTION 2' };
  if (['/.dockerenv', '/run/.containerenv'].some(system.exists)) {
    const option = /mount proc/.test(words) ? 'systempaths' : 'seccomp=unconfined --security-opt apparmor';
    const repair = `start the container with --security-opt ${option}=unconfined, which weakens it, or run the agent outside it`;
    return { cause: 'this container does not let a sandbox start inside it', repair };
  }
  return system.sysctl('kernel.apparmor_restrict_unprivileged_userns') === '1' ? appArmor(system) : undefined;
}

function pathFault(path: string): StartFault {
  const link = lineage(path).find((one) => readLink(one) !== undefined);
  const name = quoted(abbreviateHome(link ?? path), 200);
  return link
    ? { cause: `it cannot protect ${name}, which is a link`, repair: 'replace that link with a plain file or folder' }
    : { cause: `it cannot mount ${name}`, repair: "create that path, or take it out of the sandbox's settings" };
}

/** `words` are the sandbox's own. */
export function startFault(words: string, system = THIS_SYSTEM): StartFault {
  const isMissing = /not (found|installed|available)|unavailable|ENOENT|missing/i.test(words);
  const missing = isMissing && /\b(socat|ripgrep|rg|bubblewrap|bwrap(?!: ))\b/.exec(words)?.[1];
  if (missing) {
    const name = PACKAGES[missing] ?? missing;
    return { cause: `${name} is missing`, repair: `install the package ${name}, as with sudo apt install ${name}` };
  }
  if (/bwrap: Unknown option/.test(words))
    return { cause: 'bubblewrap is too old', repair: 'update the package bubblewrap' };
  if (words.includes('bridge sockets'))
    return {
      cause: 'socat cannot make its sockets',
      repair: 'point TMPDIR at a folder with a short path, such as /tmp',
    };
  if (/landlock/i.test(words))
    return {
      cause: 'this kernel does not offer Landlock',
      repair: 'boot Linux 5.13 or later with landlock in its lsm= list, or install bubblewrap and update the agent',
    };
  const path =
    /Can't (?:create (?:file|symlink) at|mkdir(?: parents for)?|find source path|get type of source|mount tmpfs on|bind mount .* on) (?:\/newroot)?(\/[^:]+):/.exec(
      words,
    )?.[1];
  if (path) return pathFault(path);
  const isAboutNamespaces = /namespace|uid.map|setgroups|RTM_NEW|mount proc|userns|pivot_root|slave/i.test(words);
  return (
    (isAboutNamespaces && namespaceFault(words, system)) || {
      cause: words.trim() ? `it says ${quoted(words.trim(), 200)}` : 'it ends without a word',
      repair: words.includes('bwrap')
        ? 'reinstall the package bubblewrap'
        : 'update the agent, and look over its sandbox settings',
    }
  );
}
