import type { Rule } from '../types.js';
import { childOutput } from './child-output.js';
import { connect } from './connect.js';
import { dns } from './dns.js';
import { files } from './files.js';
import { gitDir } from './git-dir.js';
import { hiddenErrors } from './hidden-errors.js';
import { ipc } from './ipc.js';
import { keyAgents } from './key-agents.js';
import { keychain } from './keychain.js';
import { listen } from './listen.js';
import { localServer } from './local-server.js';
import { missingPath } from './missing-path.js';
import { noReason } from './no-reason.js';
import { notStarted } from './not-started.js';
import { npmPath } from './npm-path.js';
import { placeholders } from './placeholders.js';
import { proxyEffects } from './proxy-effects.js';
import { proxy } from './proxy.js';
import { signal } from './signal.js';
import { systemServices } from './system-services.js';
import { unixSocket } from './unix-socket.js';
import { violations } from './violations.js';

/** The first rule that matches a line has it, so the specific ones come before `files`. */
export const RULES: readonly Rule[] = [
  violations,
  notStarted,
  systemServices,
  signal,
  childOutput,
  ipc,
  keyAgents,
  keychain,
  proxy,
  proxyEffects,
  dns,
  unixSocket,
  listen,
  localServer,
  connect,
  hiddenErrors,
  npmPath,
  gitDir,
  files,
  noReason,
  placeholders,
  missingPath,
];
