import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from '../world/paths.js';

/** Makes an /etc that has mac.c loaded into every program, whatever its environment. network.sh mounts it. */
export function prepareNearMac(root, seenAt) {
  const [library, etc, realEtc] = ['mac.so', 'etc', 'real-etc'].map((name) => join(root, name));
  execFileSync('cc', ['-shared', '-fPIC', '-O1', '-o', library, join(checkout, 'test/mac/mac.c')]);
  for (const folder of [etc, realEtc]) mkdirSync(folder);
  for (const entry of readdirSync('/etc', { withFileTypes: true })) {
    const isKept = entry.isSymbolicLink() && entry.name !== 'resolv.conf';
    if (entry.name !== 'ld.so.preload')
      symlinkSync(
        isKept ? readlinkSync(`/etc/${entry.name}`) : join(seenAt, 'real-etc', entry.name),
        join(etc, entry.name),
      );
  }
  writeFileSync(join(etc, 'ld.so.preload'), `${seenAt}/mac.so\n`);
}
