// Where a sandbox lets strace work, it sees the attempts of any program.

import { resolve } from 'node:path';
import { linesOf, quoteForShell } from '../base/text.js';
import type { Attempt } from './notes.js';

const CALLS = '%file,socket,connect,bind,sendto,sendmmsg,sendmsg,recvfrom,read,write';
/** strace sees every read and write. Only failures, connections, DNS questions and a proxy's talk are kept. */
const KEPT = [
  '= -1 E(PERM|ACCES|ROFS)|mkdir.*ENOENT|connect[(]',
  String.raw`<socket:[^"]*"(CONNECT |[A-Z]+ http://|HTTP/1\.[01] |[0-9]", 1,)`,
  String.raw`<socket:.*\\0\\1\\0\\0\\0\\0\\0\\[01]`,
].join('|');

export function straceArguments(grep: string, log: string): string[] {
  const filter = `|${quoteForShell(grep)} -aE --line-buffered ${quoteForShell(KEPT)} >>${quoteForShell(log)}`;
  // Successes and failures both, and so each call on one line.
  return [
    '-f',
    '-qq',
    '-y',
    '-s',
    '300',
    '-e',
    'signal=none',
    '-e',
    `trace=${CALLS}`,
    '-e',
    'status=successful,failed,unfinished',
    '-o',
    filter,
  ];
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', v: '\v', f: '\f' };

/** strace writes a string as C does. The result has a character for each byte. */
const unescape = (text: string): string =>
  text.replace(/\\([0-7]{1,3}|.)/g, (_, code: string) =>
    /^[0-7]/.test(code) ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
const asText = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

/** After a header of 12 bytes, a DNS question has each label behind its length. */
function nameAskedFor(packet: string): string | undefined {
  const labels: string[] = [];
  for (let at = 12; packet.charCodeAt(at) > 0; at += packet.charCodeAt(at) + 1)
    labels.push(packet.slice(at + 1, at + 1 + packet.charCodeAt(at)));
  const isQuestion = packet.slice(4, 8) === '\0\x01\0\0' && /^[\w.-]+$/.test(labels.join('.'));
  return isQuestion ? labels.join('.') : undefined;
}

function onSocket(call: string, line: string, path: string | undefined, hasFailed: boolean): Attempt[] {
  const port = Number(/htons\((\d+)\)/.exec(line)?.[1]);
  if (path === undefined) return [];
  if (line.includes('AF_UNIX')) return [[call === 'bind' ? 'bind' : 'socket', path, null, hasFailed]];
  return [port === 53 ? ['inet', '', null, hasFailed] : [call === 'bind' ? 'listen' : 'host', path, port, hasFailed]];
}

function onFile(call: string, line: string, strings: string[]): Attempt[] {
  const path = /rename|link/.test(call) ? strings.at(-1) : strings[0];
  if (path === undefined || /^(exec|f?access|statfs)/.test(call)) return [];
  const folder = asText(unescape(/\((?:AT_FDCWD|\d+)<([^>]*)>/.exec(line)?.[1] ?? '.'));
  const writes = /O_WRONLY|O_RDWR/.test(line) || /creat|rename|link(?<!readlink)|rmdir|chmod|trunc|utime/.test(call);
  return [[call.startsWith('mkdir') ? 'mkdir' : writes ? 'write' : 'read', resolve(folder, asText(path)), null, true]];
}

export function attemptsInTrace(text: string): Attempt[] {
  const requests = new Map<string, { request: Attempt; digits: string }>();
  return linesOf(text).flatMap((line): Attempt[] => {
    const [, call = '', socket = ''] = /^\d+\s+(\w+)\((\d+<[^>]*>)?/.exec(line) ?? [];
    const strings = [...line.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, one = '']) => unescape(one));
    const hasFailed = / = -1 E(?!INPROGRESS)/.test(line);
    if (call === 'socket') return line.includes('AF_INET') ? [['inet', '', null, true]] : [];
    if (call === 'connect' || call === 'bind') return onSocket(call, line, strings[0] && asText(strings[0]), hasFailed);
    if (!/^(send|recv|read$|write$)/.test(call)) return hasFailed ? onFile(call, line, strings) : [];
    if (!socket.includes('socket:')) return [];
    const [, host, port = 80] = /^(?:CONNECT |[A-Z]+ http:\/\/)([\w.-]+)(?::(\d+))?/.exec(strings[0] ?? '') ?? [];
    if (host) requests.set(socket, { request: ['proxy', host, Number(port), true], digits: '' });
    const asked = host ? undefined : requests.get(socket);
    // curl reads the answer a byte at a time, so its digits are gathered: those of the version, then of the status.
    if (asked) asked.digits += strings[0]?.replace(/\D/g, '').slice(0, 5);
    const refused = asked && /^1[01]403$/.test(asked.digits) && asked.request;
    const name = strings.map(nameAskedFor).find(Boolean);
    return refused ? [refused] : name ? [['host', name, null, false]] : [];
  });
}
