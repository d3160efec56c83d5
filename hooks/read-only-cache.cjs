// Loaded into npm or pnpm in a sandbox, so that it can install from the user's cache without writing there.
const { errorMonitor } = require('node:events');
const fs = require('node:fs');

const { cache, hosts, options } = JSON.parse(process.env.RW_LENT ?? '{}');

/** npm reads the newer of its own file and the user's. */
function eitherCopy(path) {
  const below = typeof path === 'string' && /\/_cacache(\/(?:index-v5|content-v2)\/.*)/.exec(path)?.[1];
  if (!below) return path;
  const [own, users] = [path, cache + below].map((one) => (fs.existsSync(one) ? fs.statSync(one) : undefined));
  return users?.isFile() && !(own?.mtimeMs >= users.mtimeMs) ? cache + below : path;
}

function around(owner, name, change) {
  const real = owner[name];
  owner[name] = (...args) => change(real, ...args);
}

const isListOfProjects = (path) =>
  typeof path === 'string' && path.startsWith(cache) && /\/v\d+\/projects(\/|$)/.test(path);

/** npm carries on without an optional package that it could not get, and would save a lockfile that lacks it. */
function failOnMiss() {
  let missed;
  for (const owner of [require('node:http'), require('node:https')]) {
    around(owner, 'request', (real, ...args) => {
      const request = real(...args);
      const note = () => request.method === 'GET' && hosts.includes(request.host) && (missed ??= request.path);
      return request.on(errorMonitor, note).on('response', ({ statusCode }) => statusCode === 403 && note());
    });
  }
  function fail() {
    fs.writeSync(2, `An optional package is not in the cache: ${missed}\n`);
    missed = undefined;
    process.exit(1);
  }
  // These steps come after npm has planned the tree, and before it writes.
  process.on(
    'time',
    (...words) =>
      missed && !missed.endsWith('.tgz') && /^(start,)?reify:(diffTrees|save)$/.test(words.join()) && fail(),
  );
  process.on('exit', (code) => missed && code === 0 && fail());
}

if (cache?.endsWith('/_cacache')) {
  failOnMiss();
  for (const name of ['readFile', 'stat'])
    around(fs.promises, name, (real, path, ...rest) => real(eitherCopy(path), ...rest));
  around(fs, 'open', (real, path, flags, ...rest) => real(flags === 'r' ? eitherCopy(path) : path, flags, ...rest));
} else if (cache) {
  around(fs.promises, 'mkdir', async (real, path, ...rest) =>
    isListOfProjects(path) ? undefined : real(path, ...rest),
  );
  around(fs.promises, 'symlink', async (real, to, path, ...rest) =>
    isListOfProjects(path) ? undefined : real(to, path, ...rest),
  );
}

// The scripts that it runs get the caller's own options. But Corepack or a shim may yet have to start the tool itself.
if (/(^|\/)(npm-cli\.js|pnpm\.[cm]?js)$/.test(fs.existsSync(process.argv[1]) ? fs.realpathSync(process.argv[1]) : '')) {
  delete process.env.RW_LENT;
  if (options === undefined) delete process.env.NODE_OPTIONS;
  else process.env.NODE_OPTIONS = options;
}
