// What a sandbox keeps from a program beside files and sockets. Each of these calls fails in words of its own.

import { anyOf } from '../../base/text.js';
import type { Rule } from '../types.js';

const MACH_PORT = /bootstrap_(?:check_in|look_up|register)|mach[_-](?:port_rendezvous|lookup)|MachPortRendezvous/;
const XPC = anyOf(
  /xpc.{0,40}(?:invalid|sandbox)|Service connection became invalid|com\.apple\.\S+ was invalidated/,
  /reply handler: Connection invalid|Connection invalid error|Sandbox restriction|Service is invalid/,
  /couldn.t communicate with a helper application|simdiskimaged (?:crashed|is not)|Unable to locate device set/,
);
const LAUNCH_SERVICES = anyOf(
  /kLS(?:ServerCommunication|NoExecutable|Unknown)Err|procNotFound|_RegisterApplication|LSOpenURLs\w+\(\) failed/,
  /(?:Code=|error |\()-(?:600|10810|10822|10827|10004)\b|NSOSStatusErrorDomain Code=-54\b/,
);
const WINDOWS_AND_PASTEBOARD =
  /connection to the WindowServer|_CGSDefaultConnection|CGSConnection|\bpasteboard\b.{0,40}(?:fail|null|invalid)|CFPasteboardRef/;
const TRUST_SERVICE =
  /OSStatus -26276|SecTrust\w+.{0,30}(?:fail|error)|SecPolicyCreateSSL error|No keychain is available.{0,60}cert/;
const SYSTEM_CONFIGURATION = anyOf(
  /sysmond service not found|Attempted to create a NULL object|SCDynamicStore.{0,40}(?:fail|null)/,
  /confstr\(\) failed|DARWIN_USER_(?:TEMP|CACHE)_DIR.{0,40}(?:fail|error)|unable to use the DiskManagement framework/,
  /Failed to start fs event stream|FSEventStreamStart|Could not write domain|Cannot get process list|Error starting FSEvents/,
);
const SERVICE = anyOf(MACH_PORT, XPC, LAUNCH_SERVICES, WINDOWS_AND_PASTEBOARD, SYSTEM_CONFIGURATION);
/** What Node makes of a refused FSEvents stream. On Linux the same words mean what they say. */
const WATCH = /EMFILE: too many open files, watch/;

const METAL =
  /No Metal device|MTLCreateSystemDefaultDevice|Metal (?:device )?(?:is )?not (?:available|found)|failed to create (?:Metal )?command queue/i;
const NVIDIA =
  /Found no NVIDIA driver|communicate with the NVIDIA driver|Failed to initialize NVML|no CUDA-capable device|No CUDA GPUs/;
const OWN_SANDBOX =
  /sandbox_apply|sandbox initialization failed|Failed to initialize sandbox|No usable sandbox|Failed to move to new namespace/i;
const SUDO = /sudo: .*(?:"no new privileges"|is owned by uid 65534|effective uid is not 0|must be owned by uid 0)/;

export const systemServices: Rule = {
  triggers: [
    ...['bootstrap_', 'mach_', 'mach-', 'MachPort', 'xpc', 'com.apple', 'became invalid', 'Connection invalid'],
    ...['Sandbox restriction', 'Service is invalid', 'helper application', 'simdiskimaged', 'device set'],
    ...['kLS', 'procNotFound', '_RegisterApp', 'LSOpenURLs', '-600', '-108', '-10004', 'OSStatus'],
    ...['WindowServer', '_CGSDefault', 'CGSConnection', 'pasteboard', 'SecTrust', 'SecPolicy', 'No keychain'],
    ...['sysmond', 'NULL object', 'SCDynamic', 'confstr()', 'DARWIN_USER', 'DiskManagement', 'fs event', 'FSEvent'],
    ...['write domain', 'process list', 'files, watch', 'Metal ', 'MTLCreate', 'command queue', 'NVIDIA driver'],
    ...['NVML', 'no CUDA', 'sandbox_apply', 'sandbox init', 'initialize sandbox', 'usable sandbox', 'new namespace'],
    'sudo: ',
  ],
  match(line, { platform }) {
    const unnamed = { capability: 'ipc', resource: null, wording: 'refusal' } as const;
    if (TRUST_SERVICE.test(line)) return { ...unnamed, detail: 'certificates' };
    if (OWN_SANDBOX.test(line))
      return { ...unnamed, detail: 'nested', wording: /usable/.test(line) ? 'vague' : 'refusal' };
    if (SUDO.test(line)) return { ...unnamed, detail: 'sudo' };
    if (METAL.test(line)) return { ...unnamed, detail: 'gpu', wording: 'vague' };
    if (NVIDIA.test(line)) return { ...unnamed, resource: '/dev/nvidiactl', detail: 'gpu', wording: 'ordinary' };
    if (WATCH.test(line)) return platform === 'darwin' ? { ...unnamed, wording: 'vague' } : undefined;
    return SERVICE.test(line) ? { ...unnamed, resource: /bootstrap_\w+ ([\w.]+)/.exec(line)?.[1] ?? null } : undefined;
  },
};
