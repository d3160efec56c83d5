import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';

function runBackend(root, request, response) {
  const url = new URL(request.url, 'http://git.example.test');
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    REMOTE_USER: 'pusher',
    REQUEST_METHOD: request.method,
    PATH_INFO: decodeURIComponent(url.pathname),
    QUERY_STRING: url.search.slice(1),
    CONTENT_TYPE: request.headers['content-type'] ?? '',
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
    GIT_PROTOCOL: request.headers['git-protocol'] ?? '',
  };
  const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  request.pipe(backend.stdin.on('error', () => {}));
  request.on('close', () => backend.stdin.end());
  const chunks = [];
  backend.stdout.on('data', (chunk) => chunks.push(chunk));
  return once(backend, 'close').then(() => () => {
    const output = Buffer.concat(chunks);
    const end = output.indexOf('\r\n\r\n');
    const headers = Object.fromEntries(
      output
        .toString('latin1', 0, end)
        .split('\r\n')
        .filter(Boolean)
        .map((line) => line.split(': ')),
    );
    response.writeHead(Number.parseInt(headers.Status ?? '200'), headers).end(output.subarray(end + 4));
  });
}

/**
 * Git's smart HTTP backend for the repositories under `root`. A test may set:
 * - `password`, which every request then needs;
 * - `intercept(request, response, serve)`, which returns true to take a request over.
 */
export async function startGitServer(root, port = 0) {
  const state = { requests: [], password: undefined, intercept: undefined };
  const server = createServer(async (request, response) => {
    state.requests.push(`${request.method} ${request.headers.host.split(':')[0]}${request.url}`);
    const serve = () => runBackend(root, request, response);
    if (await state.intercept?.(request, response, serve)) return;
    const given = Buffer.from(request.headers.authorization?.slice(6) ?? '', 'base64').toString();
    if (state.password && given !== `dev:${state.password}`) {
      response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    } else (await serve())();
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return Object.assign(state, {
    port: server.address().port,
    pushes: () => state.requests.filter((line) => /^POST .*receive-pack$/.test(line)).length,
    close: () => server.close().closeAllConnections(),
  });
}
