import { join } from 'node:path';
import { isExecutable } from '../gate/look.js';
import { runNow } from '../gate/run.js';

// Succeeds where a script's background command can be given SIGINT back, which dash and bash 3.2 cannot do.
const RESTORES_SIGINT = "exec {fd}>&1; (trap - INT; exec /bin/sh -c 'kill -s INT $$') & wait $!; [ $? = 130 ]";

/** The shell for `hooks/runner.sh`: only one of the system's, which no sandbox can replace. */
export function findSupervisingShell(platform: NodeJS.Platform = process.platform): string | undefined {
  const folders = ['/bin', '/usr/bin', '/usr/local/bin', '/run/current-system/sw/bin'];
  const shells = (platform === 'darwin' ? ['zsh'] : ['bash', 'zsh']).flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return shells
    .filter(isExecutable)
    .find((shell) => runNow([shell, '-f', '-c', RESTORES_SIGINT], { env: {}, timeoutMs: 10_000 }).exitCode === 0);
}
