import { createSocket } from 'node:dgram';
import { once } from 'node:events';

const A_RECORD = Buffer.from([0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, 127, 0, 0, 1]);

/** Every name under example.test is loopback, and no other name exists. Names under silent.test get no answer at all. */
export async function startDns(address = '127.0.0.1', onName = () => {}) {
  const socket = createSocket('udp4').on('message', (query, sender) => {
    const labels = [];
    let end = 12;
    for (; query[end]; end += query[end] + 1) labels.push(query.toString('latin1', end + 1, end + 1 + query[end]));
    const name = labels.join('.').toLowerCase();
    onName(name);
    if (name.endsWith('.silent.test')) return;
    const exists = name.endsWith('.example.test');
    const answers = exists && query.readUInt16BE(end + 1) === 1 ? [A_RECORD] : [];
    const header = Buffer.from([query[0], query[1], 0x81, exists ? 0x80 : 0x83, 0, 1, 0, answers.length, 0, 0, 0, 0]);
    socket.send(Buffer.concat([header, query.subarray(12, end + 5), ...answers]), sender.port, sender.address);
  });
  await once(socket.bind(53, address), 'listening');
  return socket;
}

/** A resolver for one test alone. `around` makes a command use it, and `names` is then all that the command looked up. */
export async function ownResolver(world) {
  const address = `127.1.${(process.pid >> 8) & 255}.${process.pid & 255}`;
  const names = new Set();
  const socket = await startDns(address, (name) => names.add(name));
  world.onClose(() => socket.close());
  const file = world.write(`${world.base}/resolv.conf`, `nameserver ${address}\noptions timeout:1 attempts:1\n`);
  const script = 'mount --bind "$0" /etc/resolv.conf && exec "$@"';
  const around = (command) => [
    'unshare',
    '-m',
    'sh',
    '-c',
    script,
    file,
    ...(Array.isArray(command) ? command : ['sh', '-c', command]),
  ];
  return { names, around };
}
