// `npm start`: the main job, with real git in a real sandbox, in a throwaway folder on a private network.
import { Packages, SCRIPT } from '../world/packages.js';
import { RELEASE } from '../world/release.js';
import { madeUpToken } from '../world/secrets.js';
import { World } from '../world/world.js';

const world = await World.create(undefined, { init: false, port: 80, homeName: 'home', repoName: 'app' });
world.script('release.sh', RELEASE);
await world.plain('git add . && git commit -qm "Add the release script" && git push -q');

async function show(title, command, options) {
  if (title) console.log(`\n# ${title}`);
  console.log(`$ ${command}`);
  const { stdout, code } = await world.run(`{ ${command}; } 2>&1`, options);
  console.log(`${stdout.trimEnd()}${code === 0 ? '' : `\n(exit ${code})`}`);
}

await show(
  'You, once: releases may go out unasked here. A plain rw init leaves main and tags to your yes',
  "rw init --only '*'",
);
world.startCursor();
await show(
  "An agent, in a sandbox with no network and a read-only home, with Cursor's variables",
  'rw run -- ./release.sh',
  { in: 'cursor' },
);
await show('You, outside it. Opening a shell would deliver the queue; here it is done by hand', 'rw status');
await show('', 'rw-flush');
(await Packages.start(world, 'registry', { port: 4873 })).add('left-pad', '1.3.0', { scripts: SCRIPT });
world.write('.git/info/exclude', 'node_modules\npackage*.json\n');
await show('The agent needs a package', 'npm install left-pad 2>&1 | grep ^rw:', { in: 'cursor' });
console.log(
  `\n# You say yes, and rw fills your own cache\n$ rw-flush\n${(await world.sayYes('TERM=dumb rw-flush')).text.trimEnd()}`,
);
await show('The same command again. Its script runs in the sandbox', 'npm install left-pad 2>/dev/null', {
  in: 'cursor',
});
const isInstalled = world.exists('node_modules/left-pad/built') && !world.exists('../ran-outside');
world.write('deploy.sh', `TOKEN=${madeUpToken()}\n`);
await show('The agent commits a token by accident', 'git add -A && git commit -qm Deploy && git push', {
  in: 'cursor',
});
await show('That one stays', 'rw-flush');
await show('The remote has the release, and no more', 'git ls-remote --refs origin');

const refs = await world.remoteRefs();
const expected = await world.plain('git rev-parse main~1 v0.2.4.8+1');
await world.close();
if (!isInstalled || `${refs['refs/heads/main']}\n${refs['refs/tags/v0.2.4.8+1']}` !== expected) {
  console.error('\nThe release or the package did not arrive.');
  process.exitCode = 1;
}
