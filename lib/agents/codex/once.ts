import { exists } from '../../gate/look.js';
import type { Way } from '../cures.js';
import type { Situation } from '../types.js';
import { findTranscript, readSession } from './session.js';
import { codexHome, type CodexConfig } from './settings.js';

export const ESCALATION = 'sandbox_permissions: "require_escalated" and a justification';

export function once({ layers }: CodexConfig, { env }: Situation): Way[] {
  const transcript = findTranscript(env);
  // A thread with no transcript is `codex exec --ephemeral`, which has nobody to ask.
  const isEphemeral = Boolean(env.CODEX_THREAD_ID) && transcript === undefined && exists(codexHome(env));
  const canAsk = readSession(transcript).canAsk ?? layers.get('approval_policy') !== 'never';
  return canAsk && !isEphemeral ? [{ text: ESCALATION, liftsEverything: true }] : [];
}
