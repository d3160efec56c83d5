import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';

/** A model on loopback. `reply(path, body)` gives one JSON object, or a list of them to send as events. */
export async function startModel(reply) {
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const answer = await reply(request.url, body.length > 0 ? JSON.parse(body) : {});
    const asEvent = (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
    if (Array.isArray(answer))
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(answer.map(asEvent).join(''));
    else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

/**
 * What one turn of an agent came to. `results` has what the model was shown for each step, `context` all that was
 * sent to it by the end, `approvals` what the person was asked, `questions` what rw asked them, and `shown` what the agent printed for them.
 */
export const newTurn = () => ({ results: [], context: '', approvals: [], questions: [], shown: '' });

/** A step is a command, the shell tool's own arguments, or a function that makes either from the results so far. */
export async function nextStep(steps, turn) {
  const step = steps[turn.results.length];
  return typeof step === 'function' ? step(turn.results, turn) : step;
}

/** A step in whose place the person stops the turn, while the model is still thinking. */
export const INTERRUPT = (_, turn) => new Promise(() => turn.interrupt());

/** `approve` is the answer to every question, or a function of the question, which may take its time. */
export const answerTo = async (approve, question) => (typeof approve === 'function' ? approve(question) : approve);

/** `reply` is what the person does with rw's question, or a function of its text. A string is typed; by default they press Esc. */
export async function replyTo({ reply = { action: 'cancel' } }, turn, { message }) {
  turn.questions.push(message);
  const given = await answerTo(reply, message);
  return typeof given === 'string' ? { action: 'accept', content: { answer: given } } : given;
}

/** Starts the agent, and talks JSON lines with it until `onMessage` returns true or it ends. */
export async function converse(world, argv, options) {
  const { turn, model, env, opening = [], onMessage, around = (words) => words, limitMs = 90_000 } = options;
  const [program, ...args] = around(argv);
  const agent = spawn(program, args, { cwd: world.repo, env: { ...world.env, ...env }, detached: true });
  const stderr = agent.stderr.toArray();
  const ended = once(agent, 'exit');
  const stop = () => agent.exitCode === null && process.kill(-agent.pid, 'SIGKILL');
  // The limit only ends a test that would hang.
  const limit = setTimeout(stop, limitMs);
  const send = (message) => agent.stdin.write(`${JSON.stringify(message)}\n`);
  agent.stdin.on('error', () => {});
  turn.interrupt = () => send(options.interruption());
  opening.forEach(send);
  if (!onMessage) agent.stdin.end();
  for await (const line of createInterface({ input: agent.stdout })) {
    turn.shown += `${line}\n`;
    if (line.startsWith('{') && onMessage?.(JSON.parse(line), send)) agent.stdin.end();
  }
  await ended;
  clearTimeout(limit);
  model?.close();
  turn.shown += Buffer.concat(await stderr);
  return turn;
}

export const textOf = (content) =>
  typeof content === 'string' ? content : content.map(({ text = '' }) => text).join('\n');
