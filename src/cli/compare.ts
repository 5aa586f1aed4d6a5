import { compareDocuments, differenceOf, TooLargeError } from '../documents/compare/compare.ts'
import type { Found } from '../documents/compare/found.ts'
import { both, type Sides } from '../documents/compare/pairing.ts'
import type { Document } from '../documents/document.ts'
import { positionText } from '../documents/outline.ts'
import { createParser } from '../documents/parser.ts'
import { messages } from '../i18n/messages.ts'
import { UsageError } from '../lib/errors.ts'
import { plainLines, unique } from '../lib/text.ts'
import { differenceText, tallyText } from '../report/difference.ts'
import { type Position, positionOf } from '../report/source.ts'
import { leaveIfUnread } from './exit.ts'
import { readDocument } from './read-file.ts'

export async function compare(names: Sides<string>, options: { json?: boolean }): Promise<void> {
  const { count, found } = await compareDocuments(await readBoth(names)).catch((error: unknown) => {
    throw error instanceof TooLargeError ? new UsageError(error.message) : error
  })
  process.stdout.on('error', leaveIfUnread)
  if (options.json) {
    const differences = found.map((one) => {
      const [older, newer] = positionsOf(one)
      return { ...differenceOf(one), old: older ?? null, new: newer ?? null }
    })
    return console.log(JSON.stringify({ count, differences }))
  }
  const lines = [
    tallyText({ names, count }, messages.en),
    ...found.map((one, at) => `${at + 1}. ${differenceText(one, messages.en)}${pagesOf(one)}`),
    ...(found.length < (count ?? 0) ? [messages.en.comparing.onlyFirst(found.length)] : []),
  ]
  console.log(plainLines(lines.join('\n')))
}

async function readBoth([older, newer]: Sides<string>): Promise<Sides<Document>> {
  if (older === '-' && newer === '-') throw new UsageError('Only one file can be standard input.')
  const parser = createParser()
  try {
    return [
      await readDocument(older, undefined, parser),
      await readDocument(newer, undefined, parser),
    ]
  } finally {
    await parser.close()
  }
}

function positionsOf({ shown }: Found): Sides<Position | undefined> {
  return both(shown, (one) => one && positionOf(one.blocks[0] ?? {}))
}

function pagesOf(found: Found): string {
  const places = positionsOf(found).flatMap(
    (one) => positionText({ ...one, sheet: undefined }) || [],
  )
  return places.length > 0 ? ` [${unique(places).join(' → ')}]` : ''
}
