import { messageOf } from '../../errors.ts'
import { isWebAddress } from '../../evidence/links.ts'
import type { Outage } from '../../evidence/source.ts'
import type { Language } from '../../i18n/language.ts'
import type { Log } from '../../log.ts'
import type { Document } from '../document.ts'

/** For one back end's whole answer, with its waits and retries. */
const TIME_LIMIT_MS = 30_000

export interface Question {
  text: string
  language: Language
  signal: AbortSignal
}

export interface BackEnd {
  /** As people see it. */
  name: string
  find(question: Question): Promise<Document[]>
}

export class OutageError extends Error {
  override readonly name = 'OutageError'
  readonly outage: Outage

  constructor(outage: Outage, detail: string) {
    super(detail)
    this.outage = outage
  }
}

/** A back end's documents, or the reason why it has none. Rejects only when aborted. */
export async function askBackEnd(
  backEnd: BackEnd,
  { text, language, signal }: Question,
  log: Log,
): Promise<{ documents: Document[]; outage?: Outage }> {
  const deadline = new AbortController()
  const stop = () => deadline.abort(new Error('no answer in time'))
  const timer = setTimeout(stop, TIME_LIMIT_MS)
  signal.addEventListener('abort', stop)
  try {
    signal.throwIfAborted()
    const found = backEnd.find({ text, language, signal: deadline.signal })
    // A back end that is waiting for its turn would not notice the signal.
    const documents = await Promise.race([found, rejectionOn(deadline.signal)])
    return { documents: documents.filter(({ source }) => isWebAddress(source.location)) }
  } catch (error) {
    signal.throwIfAborted()
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : ''
    log.warn(`${backEnd.name} failed: ${messageOf(error)}${cause}`)
    return { documents: [], outage: error instanceof OutageError ? error.outage : 'down' }
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', stop)
  }
}

/** The start of a text, up to the last whole word that fits. */
export function firstWords(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text
  const end = text.lastIndexOf(' ', maxCharacters)
  return text.slice(0, end > 0 ? end : maxCharacters)
}

function rejectionOn(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
}
