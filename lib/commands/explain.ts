import { isatty } from 'node:tty';
import { TextDecoder } from 'node:util';
import { errorCode, EXIT, UserError } from '../base/errors.js';
import { adviceLines } from '../diagnose/advice.js';
import { confirm, isReal } from '../diagnose/confirm.js';
import { causeLine, unconfirmedLine, unknownRefusalLine } from '../diagnose/describe.js';
import { blockedFromHere, probesFromHere } from '../diagnose/evidence/probes.js';
import { withKnownTools } from '../diagnose/known-tools.js';
import { thisMachine } from '../diagnose/machine.js';
import { Scanner } from '../diagnose/scanner.js';
import type { Finding, Scanned } from '../diagnose/types.js';
import { streamTypedFile } from '../gate/read.js';
import { print, printJson } from '../gate/show.js';
import { situationAt } from '../git/situation.js';

const UNREADABLE: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

async function scan(file: string | undefined): Promise<Scanned> {
  const isStdin = file === undefined || file === '-';
  if (isStdin && isatty(0))
    throw new UserError('give a log file, or pipe one in: npm test 2>&1 | rw explain', EXIT.usage);
  const { getBOMEncoding } = await import('@exodus/bytes/encoding-lite.js');
  const scanner = new Scanner(thisMachine());
  try {
    let decoder: TextDecoder | undefined;
    for await (const chunk of streamTypedFile(isStdin ? undefined : file) as AsyncIterable<Buffer>) {
      decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
      scanner.write(decoder.decode(chunk, { stream: true }));
    }
  } catch (error) {
    const why = UNREADABLE[errorCode(error)];
    throw why ? new UserError(`cannot read ${file}: ${why}. Give the path of a saved log.`) : error;
  }
  const scanned = scanner.finish();
  if (scanned.suspicions.length === 0 && /^(\0?[^\0]\0){20}/.test(scanned.tail))
    throw new UserError('the log is not UTF-8 text, and has no byte order mark. Save it as UTF-8.');
  return scanned;
}

export async function explain(file: string | undefined, options: { json?: boolean }): Promise<void> {
  const scanned = await scan(file);
  const diagnosis = await confirm(withKnownTools(scanned, situationAt().project), await probesFromHere());
  const { sandbox, findings } = diagnosis;
  const isConfirmed = (finding: Finding): boolean => sandbox !== null && isReal(finding);
  const advice = (some: Finding[]): Promise<string[]> =>
    adviceLines({ ...diagnosis, findings: some }, causeLine({ ...diagnosis, findings: some }));
  if (options.json) {
    const describe = async (finding: Finding): Promise<object> => ({
      capability: finding.capability,
      resource: finding.resource,
      port: finding.port,
      confirmed: isConfirmed(finding) && finding.reach !== 'likely',
      advice: isConfirmed(finding) ? (await advice([finding])).join(' ') : unconfirmedLine(finding, sandbox),
    });
    return printJson({ sandbox, findings: await Promise.all(findings.map(describe)) });
  }
  const confirmed = findings.filter(isConfirmed);
  const lines = [
    ...(confirmed.length > 0 ? await advice(confirmed) : []),
    ...findings.filter((finding) => !isConfirmed(finding)).map((finding) => unconfirmedLine(finding, sandbox)),
  ];
  if (lines.length === 0 && scanned.hasUnknownRefusal && sandbox !== null)
    lines.push(unknownRefusalLine(sandbox, await blockedFromHere()));
  print((lines.length > 0 ? lines : ['nothing in this log reads like a sandbox denial.']).map((line) => `rw: ${line}`));
}
