import { onTestFinished, vi } from 'vitest'
import { readConfig } from '../../src/config/config.ts'
import type { Environment } from '../../src/config/settings.ts'
import { type Enquiry, openOutside } from '../../src/connectors/web/web.ts'
import { type Document, UnreadableError } from '../../src/documents/document.ts'
import { ANYWHERE, type Scope } from '../../src/report/scope.ts'
import { parser } from './support.ts'

export const signal = new AbortController().signal

export async function started<Fake extends { close(): Promise<void> }>(
  starting: Promise<Fake>,
): Promise<Fake> {
  const fake = await starting
  onTestFinished(fake.close)
  return fake
}

export function outsideWith(environment: Environment = {}) {
  const config = readConfig({ RISET_SEARCH: 'none', RISET_FETCH: '127.0.0.1', ...environment })
  const parse = vi.fn(parser.parse)
  const log = { warn: vi.fn(), debug: vi.fn() }
  const outside = openOutside(config.search, { ...parser, parse }, log)
  onTestFinished(outside.close)
  return {
    parse,
    log,
    read: (url: string, scope: Partial<Scope> = {}, until = signal) =>
      outside.read(url, { ...ANYWHERE, ...scope }, until),
    readGiven: (url: string) => outside.readWithOcr(url, ANYWHERE, { signal }),
    async search(text: string, scope: Partial<Scope> = {}, enquiry: Partial<Enquiry> = {}) {
      const { taken = [], places } = await outside.search(
        { text, language: 'id', scope: { ...ANYWHERE, ...scope }, signal, ...enquiry },
        async (documents) => (documents.length > 0 ? documents : undefined),
      )
      return { documents: taken, sources: taken.map(({ source }) => source), places }
    },
  }
}

/** `read` if nothing went wrong. */
export function causeOf(reading: Promise<unknown>): Promise<unknown> {
  return reading.then(
    () => 'read',
    (error) => (error instanceof UnreadableError ? error.reason : error),
  )
}

export function textOf(document: Document | undefined): string | undefined {
  return document?.blocks.map(({ text }) => text).join('\n')
}

/** Moves the date on, and leaves timers alone. */
export function skipAhead(seconds: number): void {
  vi.setSystemTime(Date.now() + seconds * 1000)
  onTestFinished(() => void vi.useRealTimers())
}
