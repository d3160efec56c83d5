import { spawnSync } from 'node:child_process';
import { findTool } from '../base/which.js';

const ON_MACOS = ['on run words', 'display notification (item 1 of words) with title "rw-flush"', 'end run'];

/** A desktop notification, where the system has a program for one on this `path`. */
export function notify(text: string, path: string): void {
  const [name, args] =
    process.platform === 'darwin'
      ? ['osascript', [...ON_MACOS.flatMap((line) => ['-e', line]), '--', text]]
      : // Some desktops read the text as markup.
        ['notify-send', ['--', 'rw-flush', text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')]];
  const program = findTool(name, path);
  if (program)
    spawnSync(program, args, { cwd: '/', env: { ...process.env, PATH: path }, stdio: 'ignore', timeout: 1000 });
}
