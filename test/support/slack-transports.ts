import { createHmac, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { WebSocketServer } from 'ws'
import { APP_TOKEN } from './fake-slack.ts'

// The two ways in which Slack reaches an app. `send` resolves with the acknowledgement.

const SIGNING_SECRET = 'signing-secret'

export async function startHttpTransport() {
  async function send(port, type, payload, { retry, secret = SIGNING_SECRET } = {}) {
    const isEvent = type === 'events_api'
    const form = type === 'interactive' ? { payload: JSON.stringify(payload) } : payload
    const body = isEvent ? JSON.stringify(payload) : new URLSearchParams(form).toString()
    const timestamp = Math.floor(Date.now() / 1000)
    const signature = createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')
    const response = await fetch(`http://127.0.0.1:${port}/slack/events`, {
      method: 'POST',
      headers: {
        'content-type': `application/${isEvent ? 'json' : 'x-www-form-urlencoded'}`,
        'x-slack-request-timestamp': String(timestamp),
        'x-slack-signature': `v0=${signature}`,
        ...(retry && { 'x-slack-retry-num': '1', 'x-slack-retry-reason': 'http_timeout' }),
      },
      body,
    })
    const isJson = response.headers.get('content-type') === 'application/json'
    const answer = isJson ? await response.json() : { text: await response.text() }
    return { status: response.status, ...answer }
  }
  return { env: { SLACK_SIGNING_SECRET: SIGNING_SECRET }, send, close() {} }
}

export async function startSocketTransport() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  await once(server, 'listening')
  const waiting = new Map()
  server.on('connection', (socket) => {
    socket.on('message', (data) => {
      const { envelope_id, payload } = JSON.parse(String(data))
      waiting.get(envelope_id)({ status: 200, text: '', ...payload })
    })
    socket.send(JSON.stringify({ type: 'hello' }))
  })

  const send = (_port, type, payload, { retry } = {}) =>
    new Promise((resolve) => {
      const envelope = { type, payload, envelope_id: randomUUID(), retry_attempt: retry ? 1 : 0 }
      waiting.set(envelope.envelope_id, resolve)
      const [socket] = server.clients
      socket.send(JSON.stringify(envelope))
    })
  return {
    env: { SLACK_APP_TOKEN: APP_TOKEN },
    url: `ws://127.0.0.1:${server.address().port}`,
    send,
    close: () => server.close(),
  }
}
