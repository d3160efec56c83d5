import { join } from 'node:path';
import { agentTools } from '../paths.js';
import { answerTo, converse, newTurn, nextStep, startModel, textOf } from './conversation.js';

function messageEvents(model, id, input) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = input
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name: 'Bash', input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'done' },
      ];
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: input ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

/** `claude -p`, with its questions sent here; or, if `isUnattended`, with nobody to ask. Without `hasPromptTool` it asks only about hosts. */
export async function claude(world, steps, { approve = true, isUnattended, hasPromptTool = true, ...options } = {}) {
  const turn = newTurn();
  const model = await startModel(async (path, body) => {
    if (!body.messages || path.includes('count_tokens')) return { input_tokens: 1 };
    if (!body.tools?.some(({ name }) => name === 'Bash')) return messageEvents(body.model, 'aside');
    turn.context = JSON.stringify(body.messages);
    const parts = body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
    turn.results = parts.filter(({ type }) => type === 'tool_result').map(({ content }) => textOf(content));
    const step = await nextStep(steps, turn);
    return messageEvents(body.model, turn.results.length, typeof step === 'string' ? { command: step } : step);
  });
  function onMessage({ type, request, request_id }, send) {
    if (type === 'control_request') {
      turn.approvals.push(request);
      void answerTo(approve, request).then((isYes) => {
        const response = isYes
          ? { behavior: 'allow', updatedInput: request.input }
          : { behavior: 'deny', message: 'The user said no.' };
        send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
      });
    }
    return type === 'result';
  }
  // As after the trust dialog, without which the project's settings are ignored.
  if (!world.exists('../.claude.json'))
    world.write('../.claude.json', JSON.stringify({ projects: { [world.repo]: { hasTrustDialogAccepted: true } } }));
  const input = isUnattended
    ? 'go'
    : `--input-format stream-json${hasPromptTool ? ' --permission-prompt-tool stdio' : ''}`;
  const flags = `-p ${input} --verbose --output-format stream-json --permission-mode default`;
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    ...options.env,
  };
  const opening = [{ type: 'user', message: { role: 'user', content: 'go' } }];
  return converse(world, [join(agentTools, 'claude'), ...flags.split(' ')], {
    ...options,
    turn,
    model,
    env,
    opening: isUnattended ? [] : opening,
    interruption: () => ({ type: 'control_request', request_id: 'stop', request: { subtype: 'interrupt' } }),
    onMessage: isUnattended ? undefined : onMessage,
  });
}
