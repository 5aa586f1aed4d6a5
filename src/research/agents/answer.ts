import { jsonrepair } from 'jsonrepair'
import { z } from 'zod'
import type { Setback } from '../../i18n/messages.ts'
import { messageOf } from '../../lib/errors.ts'
import { clip } from '../../lib/text.ts'
import type { Conversation, Reply } from './contract.ts'
import { inert, paragraphs } from './prompt.ts'

// Agents reply in plain JSON, since not every OpenAI-compatible server has structured output. Mastra's
// own reading of such text refuses single quotes and a stray comma in a list, which small models write.

export type Answer<Value> = { value: Value } | { setback: Setback }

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
): Promise<Answer<Value>> {
  const first = read(reply ?? (await conversation.consult(agent, { brief })), shape)
  if (!('fault' in first)) return first
  const reminder = `Your last answer could not be read: ${inert(clip(first.fault, 500))}
Answer again with the JSON object alone.`
  const second = read(
    await conversation.consult(agent, { brief: paragraphs(brief, reminder) }),
    shape,
  )
  return 'fault' in second ? { setback: 'unreadable' } : second
}

function read<Value>(reply: Reply, shape: z.ZodType<Value>): Answer<Value> | { fault: string } {
  return 'setback' in reply ? reply : readJson(reply.text, shape)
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
