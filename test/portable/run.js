// `npm run test:portable`: the tests of this folder, which need no namespace, and so run on macOS too.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { layOut } from '../world/lay-out.js';
import { checkout, here, systemPath } from '../world/paths.js';

// Not in a temporary folder: sandboxes can write there, and so rw runs nothing from there.
const root = layOut(homedir());
const env = { PATH: systemPath, HOME: join(root, 'account'), LANG: 'C.UTF-8', RW_WORLD: root };
const args = [join(here, 'run-tests.js'), join(checkout, 'test/portable')];
process.exitCode = spawnSync(process.execPath, args, { env, stdio: 'inherit' }).status ?? 1;
rmSync(root, { recursive: true, force: true });
