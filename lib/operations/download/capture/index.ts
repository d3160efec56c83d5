import { quoted, shortList } from '../../../base/text.js';
import { deferHint } from '../../../diagnose/advice.js';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { AS_THE_CALLER } from '../../../gate/unguarded.js';
import { findRepository } from '../../../git/repository.js';
import { findKnownTool } from '../../../tools/index.js';
import type { Blocked, Call, Ended } from '../../types.js';
import type { DownloadEntry } from '../entry.js';

export async function after(
  call: Call,
  { cutOff, output, wasRead }: Ended,
): Promise<Blocked<DownloadEntry> | undefined> {
  const [repository, downloader] = [findRepository(), await findKnownTool(call.tool)?.downloader?.()];
  if (!repository || !downloader || !cutOff.some(({ capability }) => capability === 'network')) return undefined;
  // The user may have allowed a host that no probe could ask about, and then only the cache stood in the way.
  const needs = output.suspicions.map(({ capability }) => capability);
  const isOnlyWrite = needs.includes('write') && !needs.includes('network');
  const shown = cutOff.filter(({ reach }) => reach !== 'likely' || !isOnlyWrite);
  if (shown.length === 0) return undefined;
  const cause = await realDenials([], await probesFromHere(), shown);
  // On a machine that is simply offline, a download from outside would fail too.
  if (cause.sandbox === null) return undefined;
  let leftOut: string[] = [];
  return {
    repository,
    cause,
    otherwise: deferHint(call),
    async pin() {
      const { folder, download } = await downloader.request(call, output.tail, AS_THE_CALLER);
      leftOut = download.leftOut.map((one) => quoted(one, 80));
      return [{ ...download, kind: 'download', tool: call.tool === 'pnpm' ? 'pnpm' : 'npm', folder }];
    },
    remarks: async () => [
      ...(leftOut.length > 0 ? [`rw does not download ${shortList(leftOut, 2)}.`] : []),
      ...(wasRead ? [] : ['rw could not read the error above: if it is about something else, mend that first.']),
    ],
  };
}
