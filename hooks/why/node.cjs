// `rw why` loads this into every Node program of a command. It notes each attempt that failed, and changes none.
// A note is a line of JSON: [kind, host or path, port, whether it is known to have failed].
'use strict';

const channels = require('node:diagnostics_channel');
const dns = require('node:dns');
const { errorMonitor } = require('node:events');
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const net = require('node:net');
const { resolve } = require('node:path');
const { fileURLToPath } = require('node:url');

const NOTE_LIMIT = 500;
const REFUSED = ['EPERM', 'EACCES', 'EROFS'];
// For each call that changes something, which argument names what it changes.
const WRITES = { writeFile: 0, appendFile: 0, truncate: 0, chmod: 0, utimes: 0, unlink: 0, rm: 0, rmdir: 0 };
const COPIES = { rename: 1, copyFile: 1, cp: 1, link: 1, symlink: 1 };
const MAKES_FOLDER = ['mkdir', 'mkdtemp'];
const READS = ['readFile', 'readdir', 'opendir'];

const { openSync, writeSync } = fs;
const noted = new Set();
let log;

function note(kind, subject, port = null, hasFailed = true) {
  const line = `${JSON.stringify([kind, subject, port, hasFailed])}\n`;
  if (noted.has(line) || noted.size >= NOTE_LIMIT) return;
  noted.add(line);
  try {
    writeSync((log ??= openSync(process.env.RW_WHY, 'a')), line);
  } catch {
    // The program must run on, watched or not.
  }
}

function kindOf(name, flags) {
  if (MAKES_FOLDER.includes(name)) return 'mkdir';
  if (name !== 'open') return READS.includes(name) ? 'read' : 'write';
  const { O_WRONLY, O_RDWR } = fs.constants;
  return (typeof flags === 'number' ? flags & (O_WRONLY | O_RDWR) : /^[wa]|^rs?\+/.test(flags)) ? 'write' : 'read';
}

function noteFile(name, args, error) {
  const kind = kindOf(name, args[1]);
  // A hidden file is "missing", and so is a folder that a recursive mkdir cannot make.
  if (!REFUSED.includes(error?.code) && !(error?.code === 'ENOENT' && kind !== 'write')) return;
  const given = args[COPIES[name] ?? 0];
  const path = given instanceof URL ? fileURLToPath(given) : given;
  if (typeof path !== 'number' && !String(path).includes('/node_modules/')) note(kind, resolve(String(path)));
}

/** Calls `failed` with the arguments and the error, whether that is thrown, rejected or given to a callback. */
function watch(holder, name, failed) {
  const original = holder[name];
  if (typeof original !== 'function') return;
  holder[name] = new Proxy(original, {
    apply(target, self, args) {
      const report = (error) => error && failed(args, error);
      const rethrow = (error) => {
        report(error);
        throw error;
      };
      const callback = args.at(-1);
      const watched = (...results) => (report(results[0]), callback(...results));
      try {
        const result = Reflect.apply(
          target,
          self,
          typeof callback === 'function' ? [...args.slice(0, -1), watched] : args,
        );
        return result instanceof Promise ? result.catch(rethrow) : result;
      } catch (error) {
        return rethrow(error);
      }
    },
  });
}

for (const name of [...Object.keys({ ...WRITES, ...COPIES }), ...MAKES_FOLDER, ...READS, 'open']) {
  const failed = (args, error) => noteFile(name, args, error);
  watch(fs, name, failed);
  watch(fs, `${name}Sync`, failed);
  watch(fs.promises, name, failed);
}

for (const holder of [dns, dns.promises]) {
  for (const name of ['lookup', 'resolve', 'resolve4', 'resolve6']) watch(holder, name, ([host]) => note('host', host));
}

// The attempt is noted at once: a connection that hangs never fails.
net.Socket.prototype.connect = new Proxy(net.Socket.prototype.connect, {
  apply(target, socket, args) {
    const [first, second] = args.flat();
    const options = typeof first === 'object' ? first : Number(first) ? { port: first, host: second } : { path: first };
    const host = typeof options?.host === 'string' ? options.host : 'localhost';
    const attempt = options?.path ? ['socket', resolve(options.path), null] : ['host', host, Number(options?.port)];
    note(...attempt, false);
    socket.once(errorMonitor, () => note(...attempt));
    return Reflect.apply(target, socket, args);
  },
});

net.Server.prototype.listen = new Proxy(net.Server.prototype.listen, {
  apply(target, server, args) {
    server.once(errorMonitor, ({ code, address, port }) => {
      if (REFUSED.includes(code)) note(port === -1 ? 'bind' : 'listen', address, port > 0 ? port : null);
    });
    return Reflect.apply(target, server, args);
  },
});

// Through a proxy, the host is in the request.
channels.subscribe('http.client.request.start', ({ request }) => {
  const [, host, port] = /^(?:http:\/\/)?([\w.-]+)(?::(\d+))?(?:\/|$)/.exec(request.path) ?? [];
  for (const event of host ? ['connect', 'response'] : []) {
    // A listener of our own would change what Node does where the program has none.
    if (request.listenerCount(event) === 0) continue;
    request.prependOnceListener(
      event,
      ({ statusCode }) => statusCode === 403 && note('proxy', host, Number(port ?? 80)),
    );
  }
});
channels.subscribe('undici:request:create', ({ request: { method, path } }) => {
  const [, host, port] = (method === 'CONNECT' && /^(.+):(\d+)$/.exec(path)) || [];
  if (host) note('proxy', host, Number(port), false);
});

syncBuiltinESMExports();
