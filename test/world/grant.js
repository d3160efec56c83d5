/** Runs `rw grant --choose`. `answerFor` gets the text about each item, and gives its key. `last` answers the question itself. */
export async function chooseItems(world, answerFor, last = 'y') {
  const terminal = world.terminal('rw grant --choose');
  for (;;) {
    const asked = await terminal.expect(/\[[yY]\/[nN](\/p)?\] |nothing to add|^rw: /m);
    if (asked.includes('Include it?')) terminal.type(`${answerFor(asked)}\n`);
    else {
      if (asked.includes('Grant this?')) terminal.type(`${last}\n`);
      return { code: await terminal.exit, text: terminal.text };
    }
  }
}

export const grantAll = (world) => chooseItems(world, () => 'y');
