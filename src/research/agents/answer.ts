import { jsonrepair } from 'jsonrepair'
import { z } from 'zod'
import type { RunError } from '../../i18n/messages.ts'
import { messageOf } from '../../lib/errors.ts'
import { clip } from '../../lib/text.ts'
import type { Conversation, Reply } from './contract.ts'
import { inert, paragraphs } from './prompt.ts'

// Agents reply in plain JSON, since not every OpenAI-compatible server has structured output. Mastra's
// own reading of such text refuses single quotes and a stray comma in a list, which small models write.

export type JsonReply<Value> = { value: Value } | { runError: RunError }

export interface Question<Value> {
  agent: string
  brief: string
  shape: z.ZodType<Value>
}

/** Asks a subagent for JSON. `reply` is its first attempt, if the supervisor already asked. */
export async function askForJson<Value>(
  conversation: Conversation,
  { agent, brief, shape }: Question<Value>,
  reply?: Reply,
): Promise<JsonReply<Value>> {
  const first = read(reply ?? (await conversation.consult(agent, { brief })), shape)
  if (!('fault' in first)) return first
  const reminder = `Your last answer could not be read: ${inert(clip(first.fault, 500))}
Answer again with the JSON object alone.`
  const second = read(
    await conversation.consult(agent, { brief: paragraphs(brief, reminder) }),
    shape,
  )
  return 'fault' in second ? { runError: 'unreadable' } : second
}

function read<Value>(reply: Reply, shape: z.ZodType<Value>): JsonReply<Value> | { fault: string } {
  return 'runError' in reply ? reply : readJson(reply.text, shape)
}

/** Smaller models wrap their JSON in prose or a code fence, or leave a stray comma in it. */
export function readJson<Value>(
  text: string,
  shape: z.ZodType<Value>,
): { value: Value } | { fault: string } {
  const object = text.slice(text.search(/\{\s*["'\w]+\s*:/), text.lastIndexOf('}') + 1)
  try {
    const parsed = shape.safeParse(JSON.parse(jsonrepair(object)))
    return parsed.success ? { value: parsed.data } : { fault: z.prettifyError(parsed.error) }
  } catch (error) {
    return { fault: messageOf(error) }
  }
}
