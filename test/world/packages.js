// A small npm registry on loopback, for installs. `test/world/registry.js` has a real one, for publishes.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';

function tarball(files) {
  const blocks = Object.entries(files).flatMap(([name, text]) => {
    const header = new Header({
      path: `package/${name}`,
      mode: 0o644,
      size: text.length,
      type: 'File',
      mtime: new Date(0),
    });
    header.encode();
    return [header.block, Buffer.from(text), Buffer.alloc((512 - (text.length % 512)) % 512)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** It tells of each run, and of whether that could write to the home folder. */
export const SCRIPT = { postinstall: 'touch built; touch "$HOME/ran-outside" 2>/dev/null; true' };

export class Packages {
  #answers = new Map();
  requests = [];

  /** With a `scope` it wants a token. Unless `isUsers` is false, ~/.npmrc names it. */
  static async start(world, name = 'registry', { scope, isUsers = true, port = 0 } = {}) {
    const packages = new Packages();
    const token = scope && randomBytes(12).toString('hex');
    const server = createServer(async ({ url, headers }, response) => {
      const path = decodeURIComponent(url).slice(1);
      packages.requests.push(path);
      await packages.intercept?.(path);
      const body = packages.#answers.get(path);
      const answer = (status, data) =>
        response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(data));
      if (token && headers.authorization !== `Bearer ${token}`) return answer(401, { error: 'log in first' });
      if (Buffer.isBuffer(body)) return response.end(body);
      return body ? answer(200, body) : answer(404, { error: 'nobody has published that' });
    });
    await once(server.listen(port, '127.0.0.1'), 'listening');
    world.onClose(() => server.close().closeAllConnections());
    packages.port = server.address().port;
    packages.url = `http://${name}.example.test:${packages.port}/`;
    const npmrc = world.read('../.npmrc');
    const scoped = `${npmrc}${scope}:registry=${packages.url}\n${packages.url.slice(5)}:_authToken=${token}\n`;
    if (isUsers) world.write('../.npmrc', scope ? scoped : npmrc.replace(/^registry=.*/, `registry=${packages.url}`));
    return packages;
  }

  /** The last version that is added is the latest. Gives the address of its tarball. */
  add(name, version, fields = {}, { path = `${name}/-/${name.split('/').pop()}-${version}.tgz`, files } = {}) {
    const manifest = { name, version, ...fields };
    const bytes = tarball({
      'package.json': JSON.stringify(manifest),
      'index.js': `exports.version = '${version}';`,
      ...files,
    });
    const dist = {
      tarball: this.url + path,
      integrity: `sha512-${createHash('sha512').update(bytes).digest('base64')}`,
    };
    const { versions, time } = this.#answers.get(name) ?? {};
    this.#answers.set(path, bytes).set(name, {
      name,
      'dist-tags': { latest: version },
      versions: { ...versions, [version]: { ...manifest, hasInstallScript: 'scripts' in fields || undefined, dist } },
      time: { ...time, [version]: '2020-01-01T00:00:00.000Z' },
    });
    return dist.tarball;
  }
}

export const writeJson = (world, name, data) => world.write(name, `${JSON.stringify(data, null, 2)}\n`);
