import type { Block, Document } from '../documents/document.ts'
import {
  asText,
  blocksOnPage,
  findSections,
  outlineOf,
  positionText,
  type Section,
} from '../documents/outline.ts'
import { UsageError } from '../lib/errors.ts'
import { plainLines } from '../lib/text.ts'
import { positionOf } from '../report/source.ts'
import { leaveIfUnread } from './exit.ts'
import { readDocument, tellOfPackedRows } from './read-file.ts'

export interface ReadOptions {
  page?: string
  section?: string
  json?: boolean
}

/** A longer document is shown by its outline, unless it has none. */
const MAX_WHOLE_CHARACTERS = 20_000

export async function read(path: string, options: ReadOptions): Promise<void> {
  const document = await readDocument(path, options.page ? Number(options.page) : undefined)
  const { source, pageCount } = document
  const outline = outlineOf(document)
  const blocks = chosen(document, outline, options)
  const text = asText(blocks)
  tellOfPackedRows(blocks)
  process.stdout.on('error', leaveIfUnread)
  if (options.json) {
    const entries = outline.map((one) => ({
      title: one.title,
      level: one.level,
      ...positionOf(one),
      page: one.page ?? one.slide ?? null,
    }))
    const pages = pageCount ?? null
    return console.log(JSON.stringify({ title: source.title, pages, outline: entries, text }))
  }
  if (options.page !== undefined || options.section !== undefined)
    return console.log(plainLines(text))
  const isLong = text.length > MAX_WHOLE_CHARACTERS && outline.length > 1
  const parts = [
    pageCount ? `${source.title} (${pageCount} ${pageCount > 1 ? 'pages' : 'page'})` : source.title,
    outline.length > 1 ? outline.map(lineOf).join('\n') : '',
    isLong ? `Read a part with ${pageCount ? '--page N or ' : ''}--section TITLE.` : text,
  ]
  console.log(plainLines(parts.filter(Boolean).join('\n\n')))
}

function chosen(
  { blocks, pageCount }: Document,
  outline: Section[],
  { page, section }: ReadOptions,
): Block[] {
  const sections = section === undefined ? undefined : findSections(outline, section)
  if (sections?.length === 0)
    throw new UsageError(`No section is called “${section}”. Without --section, they are listed.`)
  const within = sections?.flatMap(({ start, end }) => blocks.slice(start, end)) ?? blocks
  if (page === undefined) return within
  if (!pageCount) throw new UsageError('This file has no pages. Use --section, or neither option.')
  if (!/^[1-9]\d*$/.test(page) || Number(page) > pageCount)
    throw new UsageError(`--page takes a number from 1 to ${pageCount}.`)
  const found = blocksOnPage(within, Number(page))
  if (found.length === 0)
    console.error(`riset: page ${page} has no text${sections ? ' of that section' : ''}.`)
  return found
}

function lineOf({ title, level, page, slide }: Section): string {
  const position = positionText({ page, slide })
  return `${'  '.repeat(level - 1)}- ${title}${position && ` (${position})`}`
}
