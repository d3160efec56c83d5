import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';

const A_RECORD = Buffer.from([0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, 127, 0, 0, 1]);

export const dnsLog = join(process.env.RW_WORLD ?? '', 'dns.log');

/** Every name under example.test is loopback, and no other name exists. Names under silent.test get no answer at all. */
export async function startDns() {
  const socket = createSocket('udp4').on('message', (query, sender) => {
    const labels = [];
    let end = 12;
    for (; query[end]; end += query[end] + 1) labels.push(query.toString('latin1', end + 1, end + 1 + query[end]));
    const name = labels.join('.').toLowerCase();
    appendFileSync(dnsLog, `${name}\n`);
    if (name.endsWith('.silent.test')) return;
    const exists = name.endsWith('.example.test');
    const answers = exists && query.readUInt16BE(end + 1) === 1 ? [A_RECORD] : [];
    const header = Buffer.from([query[0], query[1], 0x81, exists ? 0x80 : 0x83, 0, 1, 0, answers.length, 0, 0, 0, 0]);
    socket.send(Buffer.concat([header, query.subarray(12, end + 5), ...answers]), sender.port, sender.address);
  });
  await once(socket.bind(53, '127.0.0.1'), 'listening');
}
