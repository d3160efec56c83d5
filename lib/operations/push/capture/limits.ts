import { isFalse } from '../../../git/config.js';
import type { PushContext } from './context.js';

export const isChosen = ({ args, config }: PushContext, option: string, setting: string): boolean =>
  args.options.has(option) || (!args.options.has(`no-${option}`) && config.isOn(setting));

/** The refspecs that apply, or undefined where `push.default` decides. */
export function effectiveRefspecs({ args, config, target }: PushContext): string[] | undefined {
  if (args.refspecs.length > 0 || ['all', 'branches', 'tags'].some((name) => args.options.has(name)))
    return args.refspecs;
  const configured = config.all(`remote.${target}.push`);
  return configured.length > 0 ? configured : undefined;
}

export function submoduleMode({ args, config }: PushContext): string | undefined {
  if (args.options.has('no-recurse-submodules')) return 'no';
  const inherited = config.isOn('submodule.recurse') ? 'on-demand' : undefined;
  return args.options.get('recurse-submodules')?.at(-1) ?? config.get('push.recursesubmodules') ?? inherited;
}

/** `if-asked` counts, as only the remote knows whether it asks. */
function maySign({ args: { options }, config }: PushContext): boolean {
  if (options.has('no-signed')) return false;
  return !isFalse(options.has('signed') ? options.get('signed')?.at(-1) : (config.get('push.gpgsign') ?? 'no'));
}

/** Why a push cannot be pinned now and replayed later, if it cannot. */
export function whyUnqueueable(push: PushContext): string | undefined {
  const { args, config, target } = push;
  const isMatching =
    effectiveRefspecs(push)?.some((spec) => /^\+?:$/.test(spec)) ?? config.get('push.default') === 'matching';
  const dependent = isChosen(push, 'mirror', `remote.${target}.mirror`)
    ? '--mirror'
    : args.options.has('prune')
      ? '--prune'
      : undefined;
  if (args.options.has('dry-run')) return 'a dry run is never queued';
  if (dependent ?? isMatching) return `${dependent ?? 'a matching push'} depends on what the remote holds`;
  if (maySign(push)) return 'a signed push needs a live exchange with the remote (--no-signed would be queued)';
  if (args.options.has('receive-pack') || args.options.has('exec')) return '--receive-pack names a program to run';
  return submoduleMode(push) === 'only' ? 'each submodule needs a push of its own' : undefined;
}
