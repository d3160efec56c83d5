import { runNow } from '../gate/run.js';

const ON_MACOS = ['on run argv', 'display notification (item 1 of argv) with title "rw-flush"', 'end run'];

/** A desktop notification, where the system has a program for one. */
export function notify(text: string): void {
  const [name, args] =
    process.platform === 'darwin'
      ? ['osascript', [...ON_MACOS.flatMap((line) => ['-e', line]), '--', text]]
      : // Some desktops read the text as markup.
        ['notify-send', ['--', 'rw-flush', text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')]];
  runNow([name, ...args]);
}
