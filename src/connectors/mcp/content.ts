import type { CallToolResult, ReadResourceResult } from '@modelcontextprotocol/client'
import { type Block, type Content, type File, UnreadableError } from '../../documents/document.ts'
import type { Parser } from '../../documents/parser.ts'
import { isBinary } from '../../documents/readers/binary.ts'
import { hasCredentialsName, masked } from '../../documents/readers/credentials.ts'
import { formatOf } from '../../documents/readers/registry.ts'
import { checkSize } from '../../documents/readers/size.ts'
import { sizeOf } from '../../documents/tables/long.ts'
import { maskSecrets } from '../../lib/secrets.ts'
import { isOnePage } from './envelope.ts'
import { isRecord, jsonBlocks, maskedJson, parseJson } from './json.ts'

// What a server's text and resources say. Each reader here throws `UnreadableError`.

export interface Reading {
  parser: Pick<Parser, 'parse'>
  mask(text: string): string
  signal: AbortSignal
}

export type Resource = ReadResourceResult['contents'][number]

const MAX_VALUES = 50
const SAMPLE_CHARACTERS = 100_000
const MAX_UNDECODED_SHARE = 0.02
const MARKDOWN = /^(?:#{1,6} \S|```|[ |:]*-{3,}[ :]*\|)|\]\(https?:|<table[ >]/m
const DELIMITERS = ['\t', ';', ',']

/** A result's own texts and data, without its resources. JSON is parsed. */
export function valuesOf({ content, structuredContent: data }: CallToolResult): unknown[] {
  const texts = content.flatMap((item) =>
    item.type === 'text' && item.text.trim() ? item.text : [],
  )
  const parsed = texts.map(parseJson)
  // Some servers send a list as one item for each record.
  if (parsed.length > 1 && parsed.every(isRecord)) return [parsed]
  if (parsed.some(Boolean)) return texts.map((text, at) => parsed[at] ?? text)
  // Data may only repeat the content under a key.
  const isRepeated =
    content.some(({ type }) => type !== 'text') ||
    Object.values(data ?? {}).some((one) => texts.some((text) => text === one))
  return [texts.join('\n\n'), !isRepeated && data].filter(Boolean)
}

/** `beside` is not read, but may say that they are one page of several. */
export async function readValues(
  values: unknown[],
  reading: Reading,
  beside?: unknown,
): Promise<Content> {
  if (values.length > MAX_VALUES) throw new UnreadableError('over-limit')
  const blocksIn = async (text: string): Promise<Block[]> => (await readText(text, reading)).blocks
  const parts: Content[] = []
  const parsed = values.map((value) => (typeof value === 'string' ? parseJson(value) : value))
  for (const [at, json] of parsed.entries()) {
    parts.push(
      json
        ? { blocks: await jsonBlocks(maskedJson(json), blocksIn) }
        : await readText(String(values[at]), reading),
    )
  }
  const blocks = parts.flatMap((part) => part.blocks)
  const { characters, lines } = sizeOf(blocks)
  checkSize(characters, lines)
  const omissions = parts.flatMap((part) => part.omissions ?? [])
  if (isOnePage([...parsed, beside])) omissions.push({ cause: 'cut-short' })
  return { ...parts[0], blocks, ...(omissions.length > 0 && { omissions }) }
}

export async function readResource(resource: Resource, reading: Reading): Promise<Content> {
  const { uri, mimeType } = resource
  const name = uri.replace(/[?#].*/, '')
  if (hasCredentialsName(name)) throw new UnreadableError('secret')
  const bytes =
    'text' in resource ? Buffer.from(resource.text) : Buffer.from(resource.blob, 'base64')
  const format = formatOf(name, mimeType)
  const parse = (given: Uint8Array): Promise<Content> =>
    parseMasked({ bytes: given, name, contentType: mimeType }, reading)
  if ('blob' in resource && format && isBinary(bytes)) return parse(bytes)
  const text = bytes.toString()
  if ('text' in resource) refuseBinary(text)
  if (!format || format.types.includes('text/plain'))
    return readValues([reading.mask(text)], reading)
  const safe = maskSecrets(reading.mask(text))
  // The parser tells the encoding from the bytes themselves.
  return parse(safe === text ? bytes : Buffer.from(safe))
}

/** Packed rows look like a key themselves, so text is also masked before it is parsed. */
async function parseMasked(file: File, { parser, signal }: Reading): Promise<Content> {
  const content = await parser.parse({ ...file, keepsLines: true }, signal)
  const isPacked = content.blocks.some((block) => block.kind === 'table' && block.packed)
  return isPacked ? content : masked(content)
}

async function readText(text: string, reading: Reading): Promise<Content> {
  refuseBinary(text)
  const sample = text.slice(0, SAMPLE_CHARACTERS)
  const parse = (name: string): Promise<Content> =>
    parseMasked({ bytes: Buffer.from(maskSecrets(text)), name }, reading)
  const name = isDelimited(sample) ? 'text.csv' : MARKDOWN.test(sample) ? 'text.md' : 'text.txt'
  return parse(name).catch((error: unknown) => {
    const reason = error instanceof UnreadableError && error.reason
    // It only looked like CSV, or it is all headings.
    if (name !== 'text.txt' && (reason === 'damaged' || reason === 'no-text'))
      return parse('text.txt')
    throw error
  })
}

/** A server may decode a PDF or a picture as text, and report no error. */
function refuseBinary(text: string): void {
  const sample = text.slice(0, SAMPLE_CHARACTERS)
  const undecoded = sample.split('\ufffd').length - 1
  if (isBinary(Buffer.from(sample)) || undecoded > 1 + sample.length * MAX_UNDECODED_SHARE)
    throw new UnreadableError('unsupported')
}

/** Every line has as many delimiters as the first, where no space follows one as it does in prose. */
function isDelimited(sample: string): boolean {
  const all = sample
    .replace(/"[^"]*"/g, '_')
    .trim()
    .split(/\r?\n/)
  const [first = '', ...rest] =
    sample.length < SAMPLE_CHARACTERS ? all : all.slice(0, all.length / 2)
  return DELIMITERS.some((delimiter) => {
    const width = first.split(delimiter).length
    const isRow = (line: string): boolean => !line || line.split(delimiter).length === width
    return width > 1 && rest.length > 0 && !first.includes(`${delimiter} `) && rest.every(isRow)
  })
}
