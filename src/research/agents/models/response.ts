import type {
  LanguageModelV3CallOptions as CallOptions,
  LanguageModelV3,
  LanguageModelV3StreamPart as Part,
} from '@ai-sdk/provider'
import { NO_TOKENS, type Tokens } from '../../../config/prices.ts'

/** All that a model sent for one request. With an `error`, the parts are what came before it. */
export interface ModelResponse {
  parts: Part[]
  error?: unknown
}

const CHARACTERS_PER_TOKEN = 4
/** Some templates end the prompt with the opening tag, so that the answer has only the closing one. */
const THINKING = [
  /^\s*<(think(?:ing)?|thought|reasoning)>.*?<\/\1>\s*/is,
  /^\s*\[THINK\].*?\[\/THINK\]\s*/s,
  /^(?!\s*\{\s*").*?<\/think>\s*/s,
]

/** Reads a response to its end. Nothing streams to people, and half an answer must never act. */
export async function receive(model: LanguageModelV3, call: CallOptions): Promise<ModelResponse> {
  const parts: Part[] = []
  try {
    for await (const part of (await model.doStream({ ...call, includeRawChunks: true })).stream) {
      if (part.type === 'error') throw part.error
      if (part.type !== 'raw') parts.push(part)
      // Gemini's client passes over an error inside a stream, and others keep only its message.
      else if (hasError(part.rawValue)) throw part.rawValue.error
    }
    return { parts }
  } catch (error) {
    return { parts, error }
  }
}

function hasError(chunk: unknown): chunk is { error: unknown } {
  return typeof chunk === 'object' && chunk !== null && 'error' in chunk && Boolean(chunk.error)
}

/** An answer that code gives in a model's place. */
export function partsOf(text: string): Part[] {
  const usage = {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  }
  return [
    { type: 'text-start', id: 'code' },
    { type: 'text-delta', id: 'code', delta: text },
    { type: 'text-end', id: 'code' },
    { type: 'finish', finishReason: { unified: 'stop', raw: undefined }, usage },
  ]
}

export function replay(parts: Part[]): ReadableStream<Part> {
  return new ReadableStream({
    start(controller) {
      for (const part of parts) controller.enqueue(part)
      controller.close()
    },
  })
}

/** A stream can end cleanly and still be cut: by the token limit, or by a proxy. */
export function isWhole(parts: Part[]): boolean {
  const given: string | { unified: string; raw?: string } = finishOf(parts)?.finishReason ?? 'error'
  const { unified, raw } = typeof given === 'string' ? { unified: given, raw: given } : given
  const justEnded = unified === 'other' && !raw
  return !justEnded && !['length', 'error', 'content-filter'].includes(unified)
}

/** What the server counted, if it did. Providers count in two shapes. */
export function countedIn(parts: Part[]): Tokens | undefined {
  const { inputTokens, outputTokens } = finishOf(parts)?.usage ?? {}
  const total = (count: number | { total?: number } | undefined): number | undefined =>
    typeof count === 'object' ? count.total : count
  const input = total(inputTokens)
  if (!input) return undefined
  const { cacheRead = 0, cacheWrite = 0 } = inputTokens ?? {}
  return { input, cacheRead, cacheWrite, output: total(outputTokens) ?? estimateOutput(parts) }
}

/** What a call comes to where nobody counted: it was cut short, or the server does not count. */
export function estimateOf({ prompt, tools }: CallOptions, parts: Part[]): Tokens {
  return { ...NO_TOKENS, input: estimateTokens([prompt, tools]), output: estimateOutput(parts) }
}

function estimateOutput(parts: Part[]): number {
  const written = parts.map((part) => ('delta' in part ? part.delta : '')).join('')
  return Math.ceil(written.length / CHARACTERS_PER_TOKEN)
}

export function estimateTokens(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN)
}

function finishOf(parts: Part[]): Extract<Part, { type: 'finish' }> | undefined {
  return parts.findLast((part) => part.type === 'finish')
}

/** Some servers leave a model's reasoning in its text, where it would be taken for its answer. */
export function withoutThinking(parts: Part[]): Part[] {
  const text = textOf(parts)
  const thinking = THINKING.find((pattern) => pattern.test(text))
  return thinking ? withText(parts, text.replace(thinking, '')) : parts
}

export function textOf(parts: Part[]): string {
  return parts.map((part) => (part.type === 'text-delta' ? part.delta : '')).join('')
}

export function withText(parts: Part[], text: string): Part[] {
  const first = parts.find((part) => part.type === 'text-delta')
  if (!text) return parts.filter(({ type }) => !type.startsWith('text-'))
  return parts.flatMap((part) => {
    if (part.type !== 'text-delta') return part
    return part === first ? { ...part, delta: text } : []
  })
}
