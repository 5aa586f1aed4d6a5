import { sendJson, startLoopbackServer } from './loopback-server.ts'
import { wellBehaved } from './scripts.ts'

const KEY = 'sk-fake'

/**
 * An OpenAI-compatible endpoint that answers from a script, with one function an agent. A function
 * gets the call and returns one of:
 *   { text }  { toolCalls: [[name, input]] }  { status, error? }  { text, cut: 'socket' | 'length' }
 */
export async function startFakeModel() {
  const fake = { script: wellBehaved(), calls: [], faults: [] }
  let finished = 0

  const server = await startLoopbackServer(async (request, response, raw) => {
    const body = JSON.parse(raw)
    // `after` is the length of the longest chain of calls that had ended when this one began.
    const call = { ...describeCall(body), after: finished, isDropped: false }
    fake.calls.push(call)
    response.on('close', () => {
      call.isDropped = !response.writableEnded
    })
    if (request.headers.authorization !== `Bearer ${KEY}`) return refuse(response, 401, 'Bad key')
    const fault = request.url.endsWith('/chat/completions') ? faultIn(body) : 'Unknown path'
    if (fault) {
      fake.faults.push(fault)
      return refuse(response, 400, fault)
    }
    const reply = await fake.script[call.agent](call)
    finished = Math.max(finished, call.after + 1)
    return reply.status
      ? refuse(response, reply.status, reply.error ?? 'Told to fail')
      : stream(response, body, reply, fake.calls.indexOf(call))
  })

  return Object.assign(fake, {
    env: { RISET_MODEL: 'fake/main', RISET_MODEL_URL: `${server.url}/v1`, RISET_MODEL_KEY: KEY },
    callsBy: (agent) => fake.calls.filter((call) => call.agent === agent),
    /** Starts afresh with a well-behaved model, but for the agents given. */
    play(overrides = {}) {
      fake.script = { ...wellBehaved(), ...overrides }
      fake.calls.length = 0
      finished = 0
    },
    close: server.close,
  })
}

function textOf({ content }) {
  return Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? '')
}

export function describeCall({ model, messages, tools = [] }) {
  const system = messages
    .filter(({ role }) => role === 'system')
    .map(textOf)
    .join('\n')
  const lastUser = messages.findLastIndex(({ role }) => role === 'user')
  const since = messages.slice(lastUser)
  return {
    agent: system.startsWith('You lead')
      ? 'supervisor'
      : (/^You are (pe\w+|triase|reproduksi)/.exec(system)?.[1] ?? 'observer'),
    model,
    messages,
    system,
    tools: tools.map((tool) => tool.function.name),
    prompt: textOf(since[0]),
    /** How many steps with tool calls this agent has taken since its prompt. */
    step: since.filter((message) => message.tool_calls?.length).length,
    results: since.filter(({ role }) => role === 'tool').map(textOf),
    everything: messages.map(textOf).join('\n'),
  }
}

/** The histories that real providers reject. */
function faultIn({ messages, stream }) {
  if (!stream) return 'Only streaming is served'
  if (!messages.some(({ role }) => role === 'user')) return 'There is no user message'
  const unanswered = new Set()
  for (const [index, message] of messages.entries()) {
    if (message.role === 'tool') {
      if (!unanswered.delete(message.tool_call_id)) return 'A tool result has no call'
      continue
    }
    if (unanswered.size > 0) return 'A tool call has no result'
    if (message.role === 'user' && messages[index - 1]?.role === 'tool') {
      return 'A person’s message follows a tool result'
    }
    if (!textOf(message) && !message.tool_calls?.length) return 'A message is empty'
    for (const { id } of message.tool_calls ?? []) unanswered.add(id)
  }
  return unanswered.size > 0 ? 'A tool call has no result' : undefined
}

function refuse(response, status, message) {
  response.setHeader('retry-after', '0')
  sendJson(response, status, { error: { message, code: message } })
}

function stream(response, body, { text, toolCalls, cut }, number) {
  const send = (chunk, done) =>
    response.write(`data: ${JSON.stringify({ id: 'c', model: body.model, ...chunk })}\n\n`, done)
  const delta = {
    role: 'assistant',
    content: text,
    tool_calls: toolCalls?.map(([name, input], index) => ({
      index,
      id: `call_${process.hrtime.bigint()}_${number}_${index}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    })),
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  if (cut === 'socket') return send({ choices: [{ index: 0, delta }] }, () => response.destroy())
  send({ choices: [{ index: 0, delta }] })
  send({
    choices: [{ index: 0, delta: {}, finish_reason: cut ?? (toolCalls ? 'tool_calls' : 'stop') }],
  })
  if (body.stream_options?.include_usage) {
    send({
      choices: [],
      usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 },
    })
  }
  return response.end('data: [DONE]\n\n')
}
