import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { join } from 'node:path';
import { realTools } from './paths.js';
import { until } from './terminal.js';

/** A real verdaccio, as the world's registry. Setting `otp` makes every publish need that one-time password. */
export async function startRegistry(world) {
  const socket = join(world.base, 'registry.sock');
  const config = `storage: ./storage
auth: { htpasswd: { file: ./htpasswd } }
packages: { '**': { access: $all, publish: $authenticated } }
log: { type: stdout, level: fatal }`;
  const args = ['--config', world.write(join(world.base, 'verdaccio.yaml'), config), '--listen', `unix:${socket}`];
  const verdaccio = spawn(join(realTools, 'verdaccio'), args, { stdio: 'ignore', env: world.env });
  const registry = { otp: undefined, published: [] };
  // verdaccio has no one-time passwords, so a front asks for them as npm's own registry does.
  const front = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const isPublish = request.method === 'PUT' && body.includes('_attachments');
    if (isPublish && registry.otp && request.headers['npm-otp'] !== registry.otp) {
      return response.writeHead(401, { 'www-authenticate': 'OTP' }).end('{}');
    }
    if (isPublish) registry.published.push(JSON.parse(body));
    const { method, url: path, headers } = request;
    forward({ socketPath: socket, method, path, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    )
      .on('error', () => response.writeHead(503).end())
      .end(body);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  world.onClose(() => (verdaccio.kill(), front.close().closeAllConnections()));
  const { port } = front.address();
  const url = `http://registry.example.test:${port}/`;
  await until(async () => (await fetch(`${url}-/ping`)).ok);
  const signUp = {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: '{"name":"dev","password":"hunter2"}',
  };
  const { token } = await (await fetch(`${url}-/user/org.couchdb.user:dev`, signUp)).json();
  world.write(
    '../.npmrc',
    `${world.read('../.npmrc').replace(/^registry=.*/, `registry=${url}`)}${url.slice(5)}:_authToken=${token}\n`,
  );
  return Object.assign(registry, {
    url,
    port,
    packument: async (name) => (await fetch(url + name.replace('/', '%2f'))).json(),
  });
}
