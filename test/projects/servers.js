// Registries on loopback. Each speaks as much of its protocol as an install needs.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { create } from 'tar';

const digest = (algorithm, bytes, encoding = 'hex') => createHash(algorithm).update(bytes).digest(encoding);

export const zip = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]))));

/** Makes a certificate for every test host, and has the world's Node trust it. */
async function certificate(world) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(world.base, name));
  const subject = '-subj /CN=tests -addext "subjectAltName=DNS:*.example.test"';
  await world.plain(`openssl req -x509 -newkey rsa:2048 -nodes ${subject} -keyout "$1" -out "$2"`, key, cert);
  world.env.NODE_EXTRA_CA_CERTS = cert;
  return { key: readFileSync(key), cert: readFileSync(cert) };
}

export class Servers {
  #answers = new Map();
  /** The hosts that have handed out something. */
  served = new Set();

  static async start(world, scheme = 'http') {
    const servers = Object.assign(new Servers(), { world, scheme });
    const answer = ({ headers, url }, response) => {
      const address = new URL(url, `${scheme}://${headers.host}`);
      const { body, type = 'application/json' } =
        servers.#answers.get(decodeURIComponent(address.href.split('?')[0])) ?? {};
      if (!body) return response.writeHead(404).end();
      servers.served.add(address.hostname.replace('.example.test', ''));
      response.writeHead(200, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body);
    };
    const server = scheme === 'http' ? createServer(answer) : createTlsServer(await certificate(world), answer);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    world.onClose(() => server.close().closeAllConnections());
    return Object.assign(servers, { port: server.address().port });
  }

  forgetAll() {
    this.#answers.clear();
  }

  url(host, path = '') {
    return `${this.scheme}://${host}.example.test:${this.port}/${path}`;
  }

  put(host, path, body, type = 'application/octet-stream') {
    const isData = typeof body === 'object' && !Buffer.isBuffer(body);
    this.#answers.set(this.url(host, path), isData ? { body: JSON.stringify(body) } : { body, type });
    return this.url(host, path);
  }

  #tarball(top, files) {
    const cwd = join(this.world.base, 'packed', top, digest('sha1', JSON.stringify(files)));
    for (const [name, text] of Object.entries(files)) this.world.write(join(cwd, top, name), text);
    create({ cwd, file: join(cwd, 'tar'), sync: true }, [top]);
    return gzipSync(readFileSync(join(cwd, 'tar')));
  }

  npmPackage(host, name, filesHost = host) {
    const manifest = { name, version: '1.0.0' };
    const bytes = this.#tarball('package', {
      'package.json': JSON.stringify(manifest),
      'index.js': 'exports.answer = 42;',
    });
    const tarball = this.put(filesHost, `${name}/-/${name.split('/').pop()}-1.0.0.tgz`, bytes);
    const dist = { tarball, shasum: digest('sha1', bytes), integrity: `sha512-${digest('sha512', bytes, 'base64')}` };
    const time = { '1.0.0': '2020-01-01T00:00:00.000Z' };
    this.put(host, name, {
      name,
      time,
      'dist-tags': { latest: '1.0.0' },
      versions: { '1.0.0': { ...manifest, dist } },
    });
  }

  wheel(host, name, filesHost) {
    const info = `${name}-1.0.dist-info`;
    const bytes = zip({
      [`${name}.py`]: 'answer = 42\n',
      [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n`,
      [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      [`${info}/RECORD`]: `${name}.py,,\n${info}/METADATA,,\n${info}/WHEEL,,\n${info}/RECORD,,\n`,
    });
    const file = `${name}-1.0-py3-none-any.whl`;
    const link = `<a href="${this.put(filesHost, file, bytes)}#sha256=${digest('sha256', bytes)}">${file}</a>`;
    this.put(host, `simple/${name}/`, `<!DOCTYPE html><html><body>${link}</body></html>`, 'text/html');
  }

  goModule(host, path) {
    const manifest = `module ${path}\n`;
    const files = { 'go.mod': manifest, 'dep.go': 'package dep\n\nconst Answer = 42\n' };
    this.put(host, `${path}/@v/list`, 'v1.0.0\n');
    this.put(host, `${path}/@v/v1.0.0.info`, { Version: 'v1.0.0' });
    this.put(host, `${path}/@v/v1.0.0.mod`, manifest);
    const named = Object.entries(files).map(([name, text]) => [`${path}@v1.0.0/${name}`, text]);
    this.put(host, `${path}/@v/v1.0.0.zip`, zip(Object.fromEntries(named)));
  }

  /** For a name of four letters or more. */
  crate(host, name, filesHost) {
    const bytes = this.#tarball(`${name}-1.0.0`, {
      'Cargo.toml': `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`,
      'src/lib.rs': 'pub const ANSWER: i32 = 42;\n',
    });
    this.put(host, 'config.json', { dl: this.url(filesHost, 'crates') });
    this.put(filesHost, `crates/${name}/1.0.0/download`, bytes);
    const entry = { name, vers: '1.0.0', deps: [], features: {}, yanked: false, cksum: digest('sha256', bytes) };
    this.put(host, `${name.slice(0, 2)}/${name.slice(2, 4)}/${name}`, entry);
  }

  mavenArtifact(host, name) {
    const base = `org/sample/${name}/1.0/${name}-1.0`;
    const coordinates = `<groupId>org.sample</groupId><artifactId>${name}</artifactId><version>1.0</version>`;
    this.put(host, `${base}.pom`, `<project><modelVersion>4.0.0</modelVersion>${coordinates}</project>`);
    this.put(host, `${base}.jar`, zip({ [`${name}.txt`]: '42' }));
  }
}
