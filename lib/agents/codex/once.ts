import type { Way } from '../cures.js';
import type { Situation } from '../types.js';
import { findTranscript, readSession } from './session.js';
import type { CodexConfig } from './settings.js';

export const ESCALATION = 'sandbox_permissions: "require_escalated" and a justification';

export function once({ layers }: CodexConfig, { env }: Situation): Way[] {
  const canAsk = readSession(findTranscript(env)).canAsk ?? layers.get('approval_policy') !== 'never';
  return canAsk ? [{ text: ESCALATION, liftsEverything: true }] : [];
}
