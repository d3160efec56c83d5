// Builds dist/ when the package is installed from a checkout or a git URL, or is packed.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (program, args, env = process.env) => execFileSync(program, args, { env, stdio: ['ignore', 2, 2] });

// A global install from git runs this without the dev dependencies, and hands its own --global down.
if (!existsSync('node_modules/esbuild')) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|location|prefix|install_links|dry_run)$/i.test(name),
  );
  run(
    'npm',
    ['install', '--include=dev', '--ignore-scripts', '--no-save', '--no-audit'],
    Object.fromEntries(inherited),
  );
}
run(process.execPath, ['.ci/build.mjs']);

// This repository's own hooks, in a developer's checkout only.
if (existsSync('.git') && !process.env.CI && ['ci', 'install'].includes(process.env.npm_command)) {
  (await import('husky')).default();
}
