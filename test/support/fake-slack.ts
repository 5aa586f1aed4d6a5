import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { parse } from 'yaml'
import { sendJson, startLoopbackServer } from './loopback-server.ts'
import { asStored, faultInMessage, faultInView, rateOf, SCOPE_OF } from './slack-rules.ts'

export const manifest = parse(readFileSync(new URL('../../manifest.yml', import.meta.url), 'utf8'))

export const BOT_TOKEN = 'xoxb-fake'
export const APP_TOKEN = 'xapp-fake'

const STATUSES = ['processing', 'active', 'suspended', 'closed']

/** Everyone else is a full member. */
const PEOPLE = {
  UGUEST: { is_restricted: true },
  UPARTNER: { team_id: 'T2' },
  UHIDDEN: { isHidden: true },
}

/** Slack's Web API for one workspace, in which the app has the manifest's scopes and no others. */
export async function startFakeSlack(socketUrl) {
  const channels = new Map()
  const calls = []
  const responses = []
  const views = []
  const files = new Map()
  const uploads = new Map()
  const overRate = new WeakSet()
  const people = structuredClone(PEOPLE)
  const scopes = new Set(manifest.oauth_config.scopes.bot)
  const events = new Set(manifest.settings.event_subscriptions.bot_events)
  const holds = []
  let mishaps = []
  let clock = 0
  let isRateLimited = true

  function addChannel(details = {}) {
    const id = details.id ?? `C${randomUUID().slice(0, 8).toUpperCase()}`
    channels.set(id, {
      id,
      type: 'public',
      isMember: true,
      messages: [],
      reactions: {},
      /** By their threads' roots. */
      sessions: {},
      ...details,
    })
    return channels.get(id)
  }

  /** A file as a message lists it. `isHidden` stands for an install that lacks the scope. */
  function addFile(name, content, { isHidden = false, ...fields } = {}) {
    const id = `F${randomUUID()}`
    files.set(id, { content, isHidden })
    const url_private = `${server.url}/files-pri/${id}`
    return { id, name, size: Buffer.byteLength(content), url_private, ...fields }
  }

  /** One redirect, after which the token is needed again. A refusal is a login page, with 200. */
  function serveFile({ url, headers }, response) {
    const [, step, id] = url.split('/')
    if (step === 'files-pri') return response.writeHead(302, { location: `/files/${id}` }).end()
    if (!files.has(id)) return response.writeHead(404).end()
    const { content, isHidden } = files.get(id)
    const hasScope = scopes.has('files:read') && !isHidden
    calls.push({ method: 'download', input: { id } })
    return hasScope && headers.authorization === `Bearer ${BOT_TOKEN}`
      ? response.writeHead(200, { 'content-disposition': 'attachment' }).end(content)
      : response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Sign in to Slack</h1>')
  }

  async function takeUpload({ url, headers }, response, body) {
    const form = await new Response(body, { headers }).formData()
    uploads.get(url.split('/').at(-1)).bytes = Buffer.from(await form.get('body').arrayBuffer())
    response.end('OK')
  }

  const nextTs = () => `${Math.floor(Date.now() / 1000)}.${String(++clock).padStart(6, '0')}`
  const directWith = (user) =>
    [...channels.values()].find((one) => one.user === user) ?? addChannel({ type: 'im', user })

  /**
   * Pages of two, so that a caller that ignores the cursor misses something, unless the channel has
   * a `pageSize`. A thread's first message is listed whatever the bounds are.
   */
  function page(messages, input, { isMember, pageSize = 2 }) {
    const { cursor = 0, oldest = 0, latest = Infinity, limit = 100, include_all_metadata } = input
    if (!isMember) return 'not_in_channel'
    const isWithin = (time) =>
      input.inclusive === 'true'
        ? time >= Number(oldest) && time <= Number(latest)
        : time > Number(oldest) && time < Number(latest)
    const all = messages.filter(({ ts }) => ts === input.ts || isWithin(Number(ts)))
    const end = Number(cursor) + Math.min(pageSize, Number(limit))
    return {
      messages: all.slice(Number(cursor), end).map((message) => ({
        ...message,
        metadata: include_all_metadata ? message.metadata : undefined,
      })),
      response_metadata: { next_cursor: end < all.length ? String(end) : '' },
    }
  }

  const writeFault = (channel, input) =>
    (channel.isArchived && 'is_archived') ||
    (!channel.isMember && 'not_in_channel') ||
    faultInMessage(input)

  const showView = ({ view }) =>
    faultInView(view) || (views.push({ ...view, id: randomUUID() }) && {})

  /** Only an agent has sessions, and it is told the same in a channel that it is not in. */
  function setStatus({ channel_id, thread_ts, status, title, initiator_user_id: initiator }) {
    const channel = channels.get(channel_id)
    if (!channel) return 'channel_not_found'
    if (!scopes.has('assistant:write') || !channel.isMember) return 'not_authorized'
    if (!thread_ts) return 'thread_ts_required'
    if (!STATUSES.includes(status) || title?.length > 200) return 'invalid_arguments'
    if (initiator && channel.members?.includes(initiator) === false) return 'user_not_found'
    channel.sessions[thread_ts] = {
      ...(channel.sessions[thread_ts] ?? { title, initiator }),
      status,
    }
    const warnings = ['missing_agent_session_stopped_event_subscription']
    return {
      status,
      ...(!events.has('agent_session_stopped') && { response_metadata: { warnings } }),
    }
  }

  /** An agent's call with a `thread_ts` succeeds, and shows nothing. */
  function setPrompts({ channel_id, thread_ts, prompts }) {
    const channel = channels.get(channel_id)
    if (channel?.type !== 'im') return 'channel_not_found'
    if (prompts.length > 4 || !prompts.every(({ title, message }) => title && message))
      return 'invalid_arguments'
    if (!thread_ts) channel.prompts = prompts
    return {}
  }

  const methods = {
    'agents.sessions.setStatus': setStatus,
    'assistant.threads.setSuggestedPrompts': setPrompts,
    'views.open': showView,
    'views.push': showView,
    'views.update': (input) =>
      views.some(({ id }) => id === input.view_id) ? showView(input) : 'not_found',
    'files.getUploadURLExternal': ({ filename, length, alt_txt = '' }) => {
      const id = `F${randomUUID()}`
      uploads.set(id, { id, name: filename, size: Number(length), alt_txt })
      return alt_txt.length > 1000
        ? 'alt_txt_too_large'
        : { file_id: id, upload_url: `${server.url}/upload/${id}` }
    },
    'files.completeUploadExternal': ({ files: listed, channel_id, thread_ts }) => {
      const shared = JSON.parse(listed).map(({ id, title }) => ({ ...uploads.get(id), title }))
      if (shared.some(({ bytes, size }) => bytes?.length !== size)) return 'file_not_found'
      channels
        .get(channel_id)
        .messages.push({ ts: nextTs(), thread_ts, user: 'UBOT', text: '', files: shared })
      return { files: shared.map(({ id }) => ({ id })) }
    },
    'views.publish': showView,
    'users.info': ({ user }) =>
      people[user]?.isHidden
        ? 'user_not_visible'
        : { user: { id: user, team_id: 'T1', tz: 'Asia/Jakarta', ...people[user] } },
    'users.conversations': (input) => ({
      channels: [...channels.values()].filter(
        ({ members, type }) => members?.includes(input.user) && typesIn(input).includes(type),
      ),
    }),
    'reactions.add': ({ timestamp, name }, { reactions }) => {
      if (reactions[timestamp]?.includes(name)) return 'already_reacted'
      reactions[timestamp] = [...(reactions[timestamp] ?? []), name]
      return {}
    },
    'auth.test': () => ({
      team_id: 'T1',
      bot_id: 'B1',
      user_id: 'UBOT',
      url: 'https://team.slack.example/',
    }),
    'conversations.open': ({ users }) =>
      people[users]?.isHidden ? 'user_not_visible' : { channel: { id: directWith(users).id } },
    'conversations.info': (
      _input,
      { id, type, isMember, isShared = false, isArchived = false },
    ) => ({
      channel:
        type === 'im'
          ? { id, is_im: true }
          : {
              id,
              is_private: type !== 'public',
              is_mpim: type === 'mpim',
              is_member: isMember,
              is_ext_shared: isShared,
              is_archived: isArchived,
            },
    }),
    'conversations.join': (_input, channel) => {
      if (channel.isArchived) return 'is_archived'
      channel.isMember = true
      return {}
    },
    'conversations.history': (input, channel) => page(listedIn(channel).reverse(), input, channel),
    'conversations.replies': (input, channel) =>
      page(
        channel.messages.filter(({ ts, thread_ts }) => [ts, thread_ts].includes(input.ts)),
        input,
        channel,
      ),
    'chat.postEphemeral': (input, channel) => writeFault(channel, input) || {},
    'chat.postMessage': (input, channel) => {
      const message = { ...asStored(input), ts: nextTs(), bot_id: 'B1', edits: [] }
      return writeFault(channel, input) || (channel.messages.push(message) && { ts: message.ts })
    },
    'chat.delete': ({ ts }, { messages }) => {
      const index = messages.findIndex((message) => message.ts === ts)
      return index < 0 ? 'message_not_found' : messages.splice(index, 1) && { ts }
    },
    'chat.update': (input, channel) => {
      const message = channel.messages.find(({ ts }) => ts === input.ts)
      const fault = writeFault(channel, input) || (!message && 'message_not_found')
      if (!fault) Object.assign(message, asStored(input)).edits.push(input)
      return fault || {}
    },
  }

  function answer(method, input, token) {
    if (method === 'apps.connections.open') {
      return token === APP_TOKEN ? { url: socketUrl } : 'invalid_auth'
    }
    if (token !== BOT_TOKEN) return 'invalid_auth'
    if (!methods[method]) return 'unknown_method'
    const channel = channels.get(input.channel)
    const isVisible = channel && (channel.isMember || channel.type === 'public')
    if (input.channel && !isVisible) return 'channel_not_found'
    const needed = (channel ? [channel.type] : typesIn(input))
      .map(SCOPE_OF[method])
      .find((scope) => scope && !scopes.has(scope))
    if (needed) return { ok: false, error: 'missing_scope', needed, provided: [...scopes].join() }
    return methods[method](input, channel)
  }

  /** A refused call uses up nothing, or a client that waits as it is told would never get through. */
  function isOverRate(asked) {
    const { method, input, at } = asked
    const [limit, seconds] = rateOf(method)
    const counts = (call) =>
      call.method === method &&
      (seconds > 1 || call.input.channel === input.channel) &&
      at - call.at < seconds * 1000 &&
      !overRate.has(call)
    if (calls.filter(counts).length > limit) overRate.add(asked)
    return overRate.has(asked)
  }

  const server = await startLoopbackServer(async (request, response, body, bytes) => {
    if (request.url.startsWith('/upload/')) return takeUpload(request, response, bytes)
    if (request.url.startsWith('/files')) return serveFile(request, response)
    if (request.url.startsWith('/respond/')) {
      if (request.url.endsWith('/expired')) return response.writeHead(404).end()
      responses.push(JSON.parse(body))
      return response.end('ok')
    }
    const call = { method: request.url.split('/').at(-1), input: inputOf(body), at: Date.now() }
    calls.push(call)
    const mishap = mishaps.find((one) => one.times > 0 && one.matches(call))
    if (mishap) mishap.times -= 1
    const held = holds.findIndex(({ matches }) => matches(call))
    if (held >= 0) await holds.splice(held, 1)[0].wait()
    const retryAfter = mishap?.is.retryAfter
    if (retryAfter || mishap?.is === 429 || (isRateLimited && isOverRate(call))) {
      return response.writeHead(429, { 'retry-after': String(retryAfter ?? 1) }).end()
    }
    if (typeof mishap?.is === 'number') return response.writeHead(mishap.is).end()
    const isRefused = mishap && mishap.is !== 'lost'
    const token = request.headers.authorization?.replace('Bearer ', '')
    const result = isRefused ? mishap.is : answer(call.method, call.input, token)
    if (mishap?.is === 'lost') return response.destroy()
    if (token === BOT_TOKEN) response.setHeader('x-oauth-scopes', [...scopes].join())
    const isError = typeof result === 'string'
    return sendJson(response, 200, isError ? { ok: false, error: result } : { ok: true, ...result })
  })

  return {
    url: server.url,
    calls,
    /** What was sent to commands' response URLs. */
    responses,
    /** Modals and App Homes, as they were shown. */
    views,
    /** What `users.info` says of each, beyond the usual. */
    people,
    /** Those that the app was installed with. */
    scopes,
    /** Those that it subscribes to. */
    events,
    addChannel,
    addFile,
    removeFile: ({ id }) => files.delete(id),
    directWith,
    nextTs,
    /** Has matching calls meet an HTTP status, an error code, a `{ retryAfter }`, or 'lost': done but never answered. */
    suffer: (is, matches, times = 1) => mishaps.push({ is, matches, times }),
    /** Has the next matching call wait, not yet carried out, until the promise of `wait` resolves. */
    hold: (matches, wait) => holds.push({ matches, wait }),
    /** The methods of which a call has gone over its rate limit. */
    limited: () => [...new Set(calls.filter((one) => overRate.has(one)).map((one) => one.method))],
    liftRateLimits() {
      isRateLimited = false
    },
    reset() {
      calls.length = 0
      responses.length = 0
      views.length = 0
      holds.length = 0
      mishaps = []
      isRateLimited = true
    },
    close: server.close,
  }
}

/** What a channel shows outside its threads, each with what Slack says of its replies. */
function listedIn({ messages }) {
  return messages
    .filter(({ thread_ts, subtype }) => !thread_ts || subtype === 'thread_broadcast')
    .map((message) => {
      const replies = messages.filter(({ thread_ts }) => thread_ts === message.ts)
      const thread = { thread_ts: message.ts, reply_count: replies.length }
      return replies.length > 0
        ? { ...message, ...thread, latest_reply: replies.at(-1).ts }
        : message
    })
}

function typesIn({ types = 'public_channel' }) {
  return types.split(',').map((type) => type.replace('_channel', ''))
}

function inputOf(body) {
  const isJson = (key) =>
    /^(blocks|view|prompts|metadata|unfurl_\w+|include_all_metadata)$/.test(key)
  const entries = [...new URLSearchParams(body)]
  return Object.fromEntries(entries.map(([k, v]) => [k, isJson(k) ? JSON.parse(v) : v]))
}
