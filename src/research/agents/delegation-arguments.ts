import type { OutputProcessor } from '@mastra/core/processors'
import { z } from 'zod'
import { LANGUAGES } from '../../i18n/language.ts'
import { clip } from '../../lib/text.ts'
import { lineField, listField } from '../../report/fields.ts'
import { type DelegationArguments, SOURCE_LIMITS } from './contract.ts'

// Mastra has no option for a delegation's arguments. So they are added to the schema that the model
// is shown, and read from the step's calls before Mastra runs any of them. With a processor of whole
// steps, Mastra starts no call while the step is still streaming.

const PREFIX = 'agent-'
export const WRITER_TOOL = `${PREFIX}penulis`

const SOURCES = {
  type: 'string',
  enum: SOURCE_LIMITS,
  description:
    'Only if people limited the sources. no-web: nothing may be searched outside. thread: only the ' +
    'thread’s messages, files and links. library: only the team’s documents. web: only the web.',
}

const CONTINUES = {
  continues: { type: 'boolean', description: 'True if the request follows up on <asked-before>.' },
}

const QUERIES = {
  queries: {
    type: 'array',
    items: { type: 'string' },
    description:
      'Its first search, in all places. Not for a task on given files, this conversation or a repository.',
  },
}

const TABLE = {
  subjects: {
    type: 'array',
    items: { type: 'string' },
    description:
      'Only to compare several subjects on several measures: the rows of the table that this slice fills.',
  },
  measures: {
    type: 'array',
    items: { type: 'string' },
    description:
      'Its columns, in the report’s language, with no unit. Spell each alike in all slices.',
  },
}

const historyOn = (today: string): object => ({
  channelHistory: {
    type: 'object',
    properties: { from: { type: 'string' }, to: { type: 'string' } },
    description: `Only if people ask what was said in this channel: the first and last day, as YYYY-MM-DD. Today is ${today}.`,
  },
})

const WRITING = {
  language: {
    type: 'string',
    enum: LANGUAGES,
    description: 'Only if people or the channel’s notes ask for a language.',
  },
  question: { type: 'string', description: 'Only in a follow-up: what it asks.' },
  rewrite: { type: 'boolean', description: 'True to change the thread’s current report.' },
}

const LENGTH_AND_AUDIENCE = {
  pages: { type: 'number', description: 'Only if this request sets a length.' },
  words: { type: 'number' },
  audience: { type: 'string', description: 'Only if named.' },
}

interface Tool {
  parameters: { jsonSchema: object }
}

interface Offer {
  takesSources: boolean
  mayContinue?: boolean
  historyToday?: string
}

/** A report and its follow-ups are offered the same, since a provider's cache of the prompt starts with the tools. */
export function withArguments(
  tools: Record<string, unknown>,
  { takesSources, mayContinue, historyToday }: Offer,
): Record<string, unknown> {
  const entries = Object.entries(tools).map(([name, tool]) => {
    if (!name.startsWith(PREFIX)) return [name, tool]
    const { parameters } = tool as Tool
    const isWriter = name === WRITER_TOOL
    const sources = isWriter ? { ...SOURCES, description: 'As for periset.' } : SOURCES
    const properties = {
      // Mastra also offers instructions, a step limit and a thread, none of which would count.
      prompt: { type: 'string' },
      ...(takesSources && { sources, ...LENGTH_AND_AUDIENCE }),
      ...(mayContinue && CONTINUES),
      // A specialist's own instructions say how it searches.
      ...(name === `${PREFIX}periset` && QUERIES),
      ...(isWriter
        ? WRITING
        : takesSources && { ...TABLE, ...(historyToday && historyOn(historyToday)) }),
    }
    const jsonSchema = { ...parameters.jsonSchema, properties, required: ['prompt'] }
    return [name, { ...(tool as Tool), parameters: { ...parameters, jsonSchema } }]
  })
  return Object.fromEntries(entries)
}

const MAX_NAME_CHARACTERS = 80

const lines = listField(lineField)
  .transform((all) => all.filter(Boolean))
  .catch([])

const names = lines.transform((all) => all.map((name) => clip(name, MAX_NAME_CHARACTERS)))

const flag = z.union([z.boolean(), z.stringbool()]).catch(false)

/** Some models fill every argument, and write 0 for one that they do not mean. */
const amount = z
  .union([z.number(), z.string().transform(Number)])
  .pipe(z.number().positive())
  .optional()
  .catch(undefined)

const Arguments = z
  .object({
    // A value that cannot be read was meant as some limit, so it keeps queries in.
    sources: z.preprocess((value) => value || 'any', z.enum(SOURCE_LIMITS).catch('no-web')),
    language: z.string().toLowerCase().pipe(z.enum(LANGUAGES)).optional().catch(undefined),
    question: z.string().optional().catch(undefined),
    pages: amount,
    words: amount,
    audience: lineField
      .transform((text) => clip(text, MAX_NAME_CHARACTERS))
      .optional()
      .catch(undefined),
    rewrite: flag,
    continues: flag,
    queries: lines,
    subjects: names,
    measures: names,
    channelHistory: z.unknown().optional(),
  })
  .catch({
    sources: 'any',
    rewrite: false,
    continues: false,
    queries: [],
    subjects: [],
    measures: [],
  })
  .transform(({ pages, words, ...rest }) => ({
    ...rest,
    length: words ? { words: Math.ceil(words) } : pages ? { pages } : undefined,
  }))

/** Calls `take` with the arguments of a step's delegations, by the id of their call. */
export function readingArguments(
  take: (byCall: Map<string, DelegationArguments & { agent: string }>) => Promise<void>,
): OutputProcessor {
  return {
    id: 'delegation-arguments',
    async processOutputStep({ toolCalls = [], messageList }) {
      const calls = toolCalls.filter(({ toolName }) => toolName.startsWith(PREFIX))
      const read = calls.map(
        ({ toolCallId, toolName, args }) =>
          [toolCallId, { ...Arguments.parse(args), agent: toolName.slice(PREFIX.length) }] as const,
      )
      await take(new Map(read))
      return messageList
    },
  }
}
