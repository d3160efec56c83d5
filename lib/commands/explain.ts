import { createReadStream } from 'node:fs';
import { isatty } from 'node:tty';
import { errorCode, EXIT, UserError } from '../base/errors.js';
import { print, printJson } from '../base/output.js';
import { causeLine, fixLines, unconfirmedLine } from '../diagnose/advice.js';
import { confirm, isReal } from '../diagnose/confirm.js';
import { decodeLog } from '../diagnose/decode.js';
import { probesFromHere } from '../diagnose/evidence/probes.js';
import { thisMachine } from '../diagnose/machine.js';
import { Scanner } from '../diagnose/scanner.js';
import type { Finding, Suspicion } from '../diagnose/types.js';

const UNREADABLE: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

async function scan(file: string | undefined): Promise<Suspicion[]> {
  const isStdin = file === undefined || file === '-';
  if (isStdin && isatty(0))
    throw new UserError('give a log file, or pipe one in: npm test 2>&1 | rw explain', EXIT.usage);
  const scanner = new Scanner(thisMachine());
  try {
    for await (const chunk of decodeLog(isStdin ? createReadStream('', { fd: 0 }) : createReadStream(file)))
      scanner.write(chunk);
  } catch (error) {
    const why = UNREADABLE[errorCode(error)];
    throw why ? new UserError(`cannot read ${file}: ${why}. Give the path of a saved log.`) : error;
  }
  return scanner.finish().suspicions;
}

export async function explain(file: string | undefined, options: { json?: boolean }): Promise<void> {
  const diagnosis = await confirm(await scan(file), await probesFromHere());
  const { sandbox, findings } = diagnosis;
  const isConfirmed = (finding: Finding): boolean => sandbox !== null && isReal(finding);
  const advice = (some: Finding[]): string[] => [
    causeLine({ ...diagnosis, findings: some }),
    ...fixLines({ ...diagnosis, findings: some }),
  ];
  if (options.json) {
    const describe = (finding: Finding): object => ({
      capability: finding.capability,
      resource: finding.resource,
      confirmed: isConfirmed(finding) && finding.reach !== 'likely',
      advice: isConfirmed(finding) ? advice([finding]).join(' ') : unconfirmedLine(finding, sandbox),
    });
    return printJson({ sandbox, findings: findings.map(describe) });
  }
  const confirmed = findings.filter(isConfirmed);
  const lines = [
    ...(confirmed.length > 0 ? advice(confirmed) : []),
    ...findings.filter((finding) => !isConfirmed(finding)).map((finding) => unconfirmedLine(finding, sandbox)),
  ];
  print((lines.length > 0 ? lines : ['nothing in this log reads like a sandbox denial.']).map((line) => `rw: ${line}`));
}
