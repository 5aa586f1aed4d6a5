import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { tidy } from '../../documents/document.ts'
import { clip, unique } from '../../lib/text.ts'
import type { SlackApi } from './api.ts'
import type { NameOf } from './people.ts'
import { withoutStrikeMarks } from './struck.ts'
import { escapeEntities, plainFromSlack } from './text.ts'

// Slack sends a mention as an id, and shows people a name.

interface Directory {
  api: Pick<SlackApi, 'botUserId'>
  nameOf: NameOf
}

const MAX_MENTIONS = 20
const MAX_NAME_CHARACTERS = 80
/** Slack waits three seconds for an acknowledgement. A name that comes later is cached for next time. */
const WAIT_MS = 1000
const TOKEN = /<([@#]|!subteam\^)(\w+)(?:\|([^<>]*))?>/g

const id = z.string().optional()
const element = z.looseObject({
  type: z.enum(['user', 'usergroup', 'channel']),
  user_id: id,
  usergroup_id: id,
  channel_id: id,
})

/** The same message, with a name for each mention that Slack names in time. */
export async function withNames<Message>(directory: Directory, message: Message): Promise<Message> {
  const json = JSON.stringify(message)
  const ids: string[] = []
  JSON.parse(json, (_key, value: unknown) => {
    const { user_id, channel_id } = elementOf(value) ?? {}
    ids.push(...[user_id ?? channel_id ?? []].flat())
    return value
  })
  const names = await namesIn(directory, json, ids)
  if (names.size === 0) return message
  return JSON.parse(json, (_key, value: unknown) => {
    if (typeof value === 'string') return labelled(value, names, escapeEntities)
    const one = elementOf(value)
    const name = one && names.get(one.user_id ?? one.usergroup_id ?? one.channel_id ?? '')
    if (!name) return value
    return { ...one, type: 'text', text: (one.type === 'channel' ? '#' : '@') + name }
  })
}

/** For a request, in which each name is one word, so that none is read as an operator or a phrase. */
export async function withNamesAsWords(directory: Directory, text: string): Promise<string> {
  const asWord = (name: string): string => name.match(/[\p{L}\p{M}\p{N}]+/gu)?.join('-') ?? ''
  return labelled(text, await namesIn(directory, text), asWord)
}

function elementOf(value: unknown): z.output<typeof element> | undefined {
  return typeof value === 'object' ? element.safeParse(value).data : undefined
}

function labelled(
  text: string,
  names: Map<string, string>,
  written: (name: string) => string,
): string {
  return text.replace(TOKEN, (token, sign: string, id: string, label?: string) => {
    const name = names.get(id)
    return name && !label ? `<${sign}${id}|${written(name)}>` : token
  })
}

/** A label in the text saves a look-up, and is all that is known of a user group. */
async function namesIn(
  { api, nameOf }: Directory,
  text: string,
  others: string[] = [],
): Promise<Map<string, string>> {
  const names = new Map<string, string>()
  function add(id: string, given: string): void {
    const name = clip(tidy(withoutStrikeMarks(given)).replace(/^@/, ''), MAX_NAME_CHARACTERS)
    if (name && name !== id) names.set(id, name)
  }
  const tokens = [...text.matchAll(TOKEN)]
  for (const [, , id = '', label = ''] of tokens) add(id, plainFromSlack(label))
  const mentioned = tokens.flatMap(([, sign, id = '']) => (sign === '@' || sign === '#' ? id : []))
  const ids = unique([...mentioned, ...others])
  if (ids.includes(api.botUserId)) add(api.botUserId, 'Riset')
  const lookUps = ids
    .filter((one) => !names.has(one))
    .slice(0, MAX_MENTIONS)
    .map(async (one) => add(one, await nameOf(one, { isMention: true })))
  if (lookUps.length > 0)
    await Promise.race([Promise.all(lookUps), sleep(WAIT_MS, undefined, { ref: false })])
  return names
}
