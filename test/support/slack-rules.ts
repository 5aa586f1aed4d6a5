// What Slack demands of a call, written from its documentation and apart from Riset's own limits.

const BY_CHANNEL_TYPE = { public: 'channels', private: 'groups', im: 'im', mpim: 'mpim' }

const MESSAGES_ONLY = ['markdown', 'table', 'file', 'context_actions']

const ENTITIES = { lt: '<', gt: '>', amp: '&' }

/** The scope that a method needs, given the type of channel that it is called on. */
export const SCOPE_OF = {
  'auth.test': () => undefined,
  'agents.sessions.setStatus': () => 'chat:write',
  'assistant.threads.setSuggestedPrompts': () => 'assistant:write',
  'chat.postMessage': () => 'chat:write',
  'chat.postEphemeral': () => 'chat:write',
  'chat.update': () => 'chat:write',
  'chat.delete': () => 'chat:write',
  'reactions.add': () => 'reactions:write',
  'users.info': () => 'users:read',
  'users.conversations': (type) => `${BY_CHANNEL_TYPE[type]}:read`,
  'views.open': () => undefined,
  'files.getUploadURLExternal': () => 'files:write',
  'files.completeUploadExternal': () => 'files:write',
  'views.update': () => undefined,
  'views.push': () => undefined,
  'views.publish': () => undefined,
  'conversations.join': () => 'channels:join',
  'conversations.open': () => 'im:write',
  'conversations.info': (type) => `${BY_CHANNEL_TYPE[type]}:read`,
  'conversations.history': (type) => `${BY_CHANNEL_TYPE[type]}:history`,
  'conversations.replies': (type) => `${BY_CHANNEL_TYPE[type]}:history`,
}

export const CHANNEL_TYPES = Object.keys(BY_CHANNEL_TYPE)
export const messageEventIn = (type) => `message.${BY_CHANNEL_TYPE[type]}`

/** [calls, in so many seconds]. Posting is about one a second a channel, with short bursts. */
export function rateOf(method) {
  return method === 'chat.postMessage'
    ? [5, 1]
    : [/^(users.info|views|files|assistant)/.test(method) ? 100 : 50, 60]
}

export function faultInMessage({ text = '', blocks = [] }) {
  if (!text && blocks.length === 0) return 'no_text'
  if (text.length > 4000) return 'msg_too_long'
  const markdown = markdownIn(blocks)
  // All the Markdown blocks of a message share one limit.
  if (markdown.join('').length > 12_000) return 'invalid_blocks'
  // A table is measured by its cells' text.
  const [others, tables] = [blocks.filter((one) => !isTable(one)), blocks.filter(isTable)]
  if (tables.length > 1) return 'invalid_blocks'
  if (JSON.stringify(others).length > 11_000) return 'msg_blocks_too_long'
  const expanded = blocks.flatMap((block) =>
    block.type === 'markdown' ? block.text.split('\n\n') : [block],
  )
  return expanded.length > 50 || !blocks.every(isValidBlock) ? 'invalid_blocks' : undefined
}

const isTable = ({ type }) => type === 'table'

const spansIn = (cell) =>
  cell.type === 'rich_text' ? cell.elements.flatMap(({ elements }) => elements) : [cell]

/** A table block, drawn as the Markdown that Slack would show the same. */
function drawTable({ rows }) {
  const drawSpan = ({ text, url }) =>
    url ? `[${text.replace(/[[\]]/g, '\\$&')}](${url})` : escapeLikeSlack(text)
  const [head, ...body] = rows.map((row) =>
    row.map((cell) => spansIn(cell).map(drawSpan).join('').trim()),
  )
  return [head, head.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`).join('\n')
}

export const escapeLikeSlack = (text) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')

function markdownIn(blocks) {
  return blocks.filter(({ type }) => type === 'markdown').map(({ text }) => text)
}

/** A message as Slack keeps it: a Markdown block loses its id. */
export function asStored(message) {
  const kept = (block) => (block.type === 'markdown' ? { ...block, block_id: undefined } : block)
  return message.blocks ? { ...message, blocks: message.blocks.map(kept) } : message
}

/** Where a message's links lead. Entities are decoded in a mrkdwn target, and not in a Markdown one. */
export function linksIn({ text = '', blocks }) {
  const decoded = (url) => url.replace(/&(lt|gt|amp);/g, (_, name) => ENTITIES[name])
  const found = (where, pattern) => [...where.matchAll(pattern)].map(([, url]) => url)
  return blocks
    ? found(textsOf({ blocks }).join('\n'), /\]\((http[^\s)]+)\)/g)
    : found(text, /<(http[^|>]+)/g).map(decoded)
}

function isValidBlock(block) {
  const { type, text, elements, block_id = '' } = block
  const isText = (object) => object.text.length > 0 && object.text.length <= 3000
  if (block_id.length > 255) return false
  if (type === 'markdown') return text.length > 0
  if (type === 'section') return isText(text)
  if (type === 'header') return text.text.length <= 150
  if (type === 'actions')
    return (
      elements.length <= 25 &&
      elements.every(isValidButton) &&
      new Set(elements.map(({ action_id }) => action_id)).size === elements.length
    )
  if (type === 'rich_text') return elements.length > 0 && elements.every(isValidRichText)
  if (type === 'table') return isValidTable(block)
  if (type === 'context_actions') return elements.length <= 5 && elements.every(isValidFeedback)
  if (type === 'divider' || type === 'input') return true
  return type === 'context' && elements.length <= 10 && elements.every(isText)
}

function isValidRichText({ elements }) {
  return elements.length > 0 && elements.every((one) => one.text)
}

function isValidTable({ rows, column_settings = [] }) {
  const spans = rows.flat().flatMap(spansIn)
  const isValidSpan = ({ type, text, url }) =>
    text?.length > 0 &&
    (type === 'link' ? URL.canParse(url) : type === 'text' || type === 'raw_text')
  const isValidColumn = ({ align = 'left' }) => ['left', 'center', 'right'].includes(align)
  return (
    rows.length > 0 &&
    rows.length <= 100 &&
    rows.every(({ length }) => length > 0 && length <= 20 && length === rows[0].length) &&
    rows.flat().every(({ type }) => type === 'raw_text' || type === 'rich_text') &&
    spans.every(isValidSpan) &&
    spans.map(({ text }) => text).join('').length <= 10_000 &&
    column_settings.length <= 20 &&
    column_settings.every(isValidColumn)
  )
}

function isValidFeedback({ type, positive_button, negative_button }) {
  const isValid = (button) => button?.text.type === 'plain_text' && isValidButton(button)
  return type === 'feedback_buttons' && isValid(positive_button) && isValid(negative_button)
}

function isValidButton({ text, value }) {
  return text.text.length <= 75 && value.length <= 2000
}

export function faultInView({ type, title, blocks }) {
  const isValid =
    !blocks.some((block) => MESSAGES_ONLY.includes(block.type)) &&
    blocks.length <= 100 &&
    JSON.stringify(blocks).length < 250_000 &&
    blocks.every(isValidBlock)
  return isValid && (type === 'home' || title.text.length <= 24) ? undefined : 'invalid_arguments'
}

export function buttonsIn({ blocks = [] }) {
  return blocks.filter(({ type }) => type === 'actions').flatMap(({ elements }) => elements)
}

/** Each of a message's two feedback buttons, as the action that a click on it sends. */
export function votesIn({ blocks = [] }) {
  return blocks
    .filter(({ type }) => type === 'context_actions')
    .flatMap(({ elements }) => elements)
    .flatMap(({ positive_button, negative_button, ...element }) =>
      [positive_button, negative_button].map((button) => ({ ...element, ...button })),
    )
}

/** Every text of a message that a person could see. */
export function textsOf({ text = '', blocks = [] }) {
  const inBlocks = blocks
    .filter(({ type }) => type !== 'actions' && type !== 'context_actions')
    .flatMap((block) => (isTable(block) ? drawTable(block) : (block.elements ?? block.text ?? [])))
  return [text, ...inBlocks.map((object) => object.text ?? object)]
}

/** Whom a message notifies. A date notifies nobody, and nothing in the text of a table's cell is parsed. */
export function pingsIn({ text, title = '', blocks = [] }) {
  const pings = [title, ...textsOf({ text, blocks: blocks.filter((one) => !isTable(one)) })]
    .join(' ')
    .match(/<(?!!date\^\d+\^)[@!][^>]*>|@(here|channel|everyone)/g)
  return [...new Set(pings)]
}
