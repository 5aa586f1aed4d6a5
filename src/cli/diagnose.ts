import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { excerptOf } from '../documents/logs/excerpt.ts'
import { textOf } from '../documents/logs/lines.ts'
import { codeOf, messageOf } from '../lib/errors.ts'
import { oneLine } from '../lib/text.ts'
import type { LogExcerpt } from '../report/shown-log.ts'
import { EXIT, leaveIfUnread } from './exit.ts'

const SAMPLE_BYTES = 4096
/** Real logs hold a stray zero or a Latin-1 letter, but far fewer than this share. */
const MAX_UNREADABLE_SHARE = 0.2
const NOT_TEXT =
  'it is binary, or text in an unknown encoding. Unpack an archive first, or save the log as UTF-8'
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EACCES: 'permission to read it is denied',
  EISDIR: 'it is a folder. Name the log files in it',
  Z_DATA_ERROR: 'it is not valid gzip',
  Z_BUF_ERROR: 'its gzip data is cut short',
}

export async function diagnose(files: string[], { json }: { json?: boolean }): Promise<number> {
  let code: number = EXIT.ok
  process.stdout.on('error', leaveIfUnread)
  for (const file of files) {
    try {
      const excerpt = await excerptOf(textOnly(open(file)))
      console.log(json ? jsonOf(file, excerpt) : description(file, excerpt))
    } catch (error) {
      console.error(`riset: ${nameOf(file)} cannot be read: ${causeOf(error)}.`)
      code = EXIT.usage
    }
  }
  return code
}

function open(file: string): AsyncIterable<Uint8Array> {
  if (file === '-') return process.stdin
  const bytes = createReadStream(file)
  // A failure reaches the reader through the last stream, so the callback has nothing to do.
  return /\.gz$/i.test(file) ? pipeline(bytes, createGunzip(), () => {}) : bytes
}

async function* textOnly(log: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let sample = Buffer.alloc(0)
  for await (const chunk of log) {
    if (sample.length < SAMPLE_BYTES) {
      sample = Buffer.concat([sample, chunk.subarray(0, SAMPLE_BYTES)])
      if (sample.length >= SAMPLE_BYTES) await refuseBinary(sample)
    }
    yield chunk
  }
  if (sample.length < SAMPLE_BYTES) await refuseBinary(sample)
}

async function refuseBinary(sample: Uint8Array): Promise<void> {
  let text = ''
  for await (const piece of textOf([sample])) text += piece
  const unreadable = text.length - text.replaceAll('\0', '').replaceAll('\ufffd', '').length
  if (unreadable > text.length * MAX_UNREADABLE_SHARE) throw new Error(NOT_TEXT)
}

function causeOf(error: unknown): string {
  return CAUSES[codeOf(error) ?? ''] ?? messageOf(error)
}

function nameOf(file: string): string {
  return file === '-' ? 'standard input' : oneLine(file)
}

function jsonOf(file: string, { lines, summary }: LogExcerpt): string {
  return JSON.stringify({ file, lines: lines.map(({ number }) => number), summary })
}

function description(file: string, { lines, summary }: LogExcerpt): string {
  if (lines.length === 0) return `${nameOf(file)}: the log is empty.\n`
  const width = String(lines.at(-1)?.number).length
  const rows = lines.map(({ number, text }) => `  ${String(number).padStart(width)}  ${text}`)
  return [`${nameOf(file)}: ${summary}`, '', ...rows, ''].join('\n')
}
