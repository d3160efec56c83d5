// Serves the world's DNS for as long as the script that it runs.
import { spawn } from 'node:child_process';
import { startDns } from './dns.js';

await startDns();
spawn(process.execPath, process.argv.slice(2), { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
