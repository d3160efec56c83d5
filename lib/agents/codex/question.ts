import { join } from 'node:path';
import type { QuestionSupport } from '../question.js';
import { readSession } from './session.js';
import { codexHome } from './settings.js';

export const question: QuestionSupport = {
  since: '0.177.3',
  rowsShown: (height) => height - 9,
  serverFile: (env) => join(codexHome(env), 'config.toml'),
  serverTable: 'mcp_servers',
  variablesKey: 'env_vars',
  sharesServer: true,
  async presence({ transcript }) {
    const { showsQuestions } = readSession(transcript);
    if (showsQuestions === undefined) return 'unknown';
    return showsQuestions ? 'person' : 'nobody';
  },
};
