import { join } from 'node:path';
import { agentTools } from '../paths.js';
import { answerTo, converse, newTurn, nextStep, replyTo, startModel, textOf } from './conversation.js';

function messageEvents(model, id, input) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = input
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name: input.tool ?? 'Bash', input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify({ ...input, tool: undefined }) },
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

/** A model that takes these steps, and the variables that make Claude Code use it. */
export async function claudeModel(world, steps, turn) {
  const model = await startModel(async (path, body) => {
    if (!body.messages || path.includes('count_tokens')) return { input_tokens: 1 };
    if (!body.tools?.some(({ name }) => name === 'Bash')) return messageEvents(body.model, 'aside');
    turn.context = JSON.stringify(body.messages);
    turn.tools = JSON.stringify(body.tools);
    const parts = body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
    turn.results = parts.filter(({ type }) => type === 'tool_result').map(({ content }) => textOf(content));
    const step = await nextStep(steps, turn);
    return messageEvents(body.model, turn.results.length, typeof step === 'string' ? { command: step } : step);
  });
  // As after the trust dialog, without which the project's settings are ignored.
  const known = world.exists('../.claude.json') ? JSON.parse(world.read('../.claude.json')) : {};
  const projects = { [world.repo]: { hasTrustDialogAccepted: true } };
  if (!known.projects) world.write('../.claude.json', JSON.stringify({ ...known, projects }));
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
  return { model, env };
}

/** `claude -p`, with its questions sent here; or, if `isUnattended`, with nobody to ask. Without `hasPromptTool` it asks only about hosts. */
export async function claude(world, steps, { approve = true, isUnattended, hasPromptTool = true, ...options } = {}) {
  const turn = newTurn();
  const { model, env } = await claudeModel(world, steps, turn);
  function onMessage({ type, request, request_id }, send) {
    if (type === 'control_request' && request.subtype === 'elicitation') {
      void replyTo(options, turn, request).then((response) =>
        send({ type: 'control_response', response: { subtype: 'success', request_id, response } }),
      );
    } else if (type === 'control_request') {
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
  const input = isUnattended
    ? 'go'
    : `--input-format stream-json${hasPromptTool ? ' --permission-prompt-tool stdio' : ''}`;
  const flags = `-p ${input} --verbose --output-format stream-json --permission-mode default`;
  const opening = [{ type: 'user', message: { role: 'user', content: 'go' } }];
  return converse(world, [join(agentTools, 'claude'), ...flags.split(' ')], {
    ...options,
    turn,
    model,
    env: { ...env, ...options.env },
    opening: isUnattended ? [] : opening,
    interruption: () => ({ type: 'control_request', request_id: 'stop', request: { subtype: 'interrupt' } }),
    onMessage: isUnattended ? undefined : onMessage,
  });
}
