import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { groupBy } from '../base/lists.js';
import { stateDir } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { listFolder, lstat } from '../gate/look.js';
import { birthOf, isAbandoned } from '../gate/processes.js';
import { remove, removeAbandoned, writeAtomically } from '../gate/write.js';
import { isFirstTime } from '../user/said.js';
import { FORMAT_VERSION, readStored, Version } from '../user/stored.js';
import { withFullStop } from './wording.js';

/** `place` names the repository. A deed is something that rw has done, such as "pushed main". */
const Line = v.union([
  v.object({ place: v.optional(v.string()), text: v.string(), isDeed: v.optional(v.boolean()) }),
  v.pipe(
    v.string(),
    v.transform((text) => ({ text })),
  ),
]);
export interface Line {
  place?: string;
  text: string;
  isDeed?: boolean;
}

export const promptLine = ({ place, text }: Line): string => (place ? `[${place}] ${text}` : text);

export function asSentences(lines: readonly Line[]): string {
  const sentence = ({ place, text, isDeed }: Line): string =>
    `${place ? `In ${place}, rw` : 'rw'} ${isDeed ? '' : 'reports: '}${withFullStop(text)}`;
  return lines.map(sentence).join(' ');
}

/** What a replay in the background has to say about one repository. */
const Report = v.object({
  version: Version,
  lines: v.array(Line),
  /** Each is said once in a shell, by its key. */
  notices: v.array(v.object({ key: v.string(), line: Line })),
  /** The entries that did not go out. Together they get one line. */
  waiting: v.optional(
    v.array(
      v.object({ key: v.string(), file: v.string(), repository: v.string(), hasFailed: v.boolean(), line: v.string() }),
    ),
  ),
  shouldRetry: v.boolean(),
});
export type Report = Omit<v.InferOutput<typeof Report>, 'version'>;

const reportsDir = (): string => join(stateDir(), 'reports');

/** `owner` is the process id of the shell or hook that started the replay. */
export function leaveReport(owner: string, report: Report): void {
  if (report.lines.length + report.notices.length + (report.waiting?.length ?? 0) === 0 && !report.shouldRetry) return;
  const name = `${owner}-${process.hrtime.bigint()}.json`;
  writeAtomically(join(reportsDir(), name), JSON.stringify({ version: FORMAT_VERSION, ...report }), { mode: 0o600 });
}

/** Takes the owner's reports, and with `orphans` also those that nobody is left to take. */
export function takeReports(owner: string, { orphans }: { orphans: boolean }): Report[] {
  const folder = reportsDir();
  return listFolder(folder)
    .filter((name) => name.endsWith('.json') && (name.startsWith(`${owner}-`) || (orphans && isAbandoned(name))))
    .flatMap((name) => {
      const report = attempt(() => readStored(Report, join(folder, name)));
      remove(join(folder, name));
      return report ?? [];
    });
}

/** Takes only the lines on what has gone out. The rest of each report stays for the prompt. */
export function takeDeliveries(owner: string): Line[] {
  const reports = takeReports(owner, { orphans: false });
  for (const report of reports) leaveReport(owner, { ...report, lines: [] });
  return reports.flatMap(({ lines }) => lines);
}

/** One notice for all that waits, in every repository. An entry that has gone out since the report was made is left out. */
function waitingNotices(reports: readonly Report[]): Report['notices'] {
  const latest = new Map(reports.flatMap((report) => report.waiting ?? []).map((one) => [one.file, one]));
  const waiting = [...latest.values()].filter(({ file }) => lstat(file));
  const [only] = waiting;
  if (!only) return [];
  const places = [...groupBy(waiting, ({ repository }) => [repository])].map(
    ([name, { length }]) => `${name} (${length})`,
  );
  const failed = waiting.filter(({ hasFailed }) => hasFailed).length;
  const line =
    waiting.length === 1
      ? { place: only.repository, text: only.line }
      : {
          text: `${waiting.length} operations have NOT gone out${failed ? ` (${failed} FAILED)` : ''}, in ${shortList(places, 4)}. Next: rw-flush --all, or rw status --all.`,
        };
  return waiting.map(({ key }) => ({ key, line }));
}

export const noticesOf = (reports: readonly Report[]): Report['notices'] => [
  ...reports.flatMap(({ notices }) => notices),
  ...waitingNotices(reports),
];

export function reportLines(reports: readonly Report[], notices = noticesOf(reports)): Line[] {
  return [
    ...reports.flatMap(({ lines }) => lines),
    ...new Map(notices.map(({ line }) => [promptLine(line), line])).values(),
  ];
}

/** The notices that this shell has not had yet, which now count as had. */
export function unseenNotices(shell: string, notices: Report['notices']): Report['notices'] {
  removeAbandoned(join(stateDir(), 'shells'));
  const owner = `${shell} ${birthOf(Number(shell))}`;
  return notices.filter(({ key }) => isFirstTime(`${owner} ${key}`));
}
