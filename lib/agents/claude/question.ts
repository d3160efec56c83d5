import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { lookAt } from '../launch.js';
import type { QuestionSupport } from '../question.js';
import { passesQuestionsOn } from './attendance.js';

export const question: QuestionSupport = {
  since: '2.1.358',
  rowsShown: () => 3,
  serverFile: (env) => resolve(env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
  serverTable: 'mcpServers',
  async presence({ pid }, { env }) {
    const { words } = await lookAt(pid);
    if (words.some((word) => word === '-p' || word === '--print') && !passesQuestionsOn(words)) return 'nobody';
    // Its SDK declines for a program that takes no questions.
    return /^sdk-(ts|py)$/.test(env.CLAUDE_CODE_ENTRYPOINT ?? '') ? 'unknown' : 'person';
  },
  findOtherAnswerer: async (...place) => (await import('./answerers.js')).findOtherAnswerer(...place),
};
