import { z } from 'zod'
import { unique } from '../../../lib/text.ts'
import type { Alert } from '../payloads.ts'

/** One alert in a delivery, in its sender's words. Nothing in it has been masked or cut yet. */
export interface Reading
  extends Pick<
    Alert,
    'sender' | 'change' | 'title' | 'text' | 'severity' | 'url' | 'runbook' | 'omitted'
  > {
  /** The same whenever this alert fires or resolves. */
  identity: string
  /** The sender's id for this one occurrence, where it has one. */
  occurrence?: string
  /** These two are left out where the sender does not say. */
  at?: string
  since?: string
  labels: Record<string, string | undefined>
}

export interface Sender {
  /** Whether a body has the fields by which this sender's are known. */
  knows(body: Record<string, unknown>): boolean
  /** None for a test, or for news that changes no alert. Throws a `Rejection`. */
  read(body: Record<string, unknown>): Reading[]
}

/** Senders give null, an empty text or nothing for what they do not know. */
export const words = z
  .string()
  .nullish()
  .transform((text) => text || undefined)

export const id = z.union([z.string().min(1), z.number()]).transform(String)

export const time = z.iso
  .datetime({ offset: true })
  .transform((text) => new Date(text).toISOString())

export function linesOf(...lines: (string | undefined)[]): string {
  return unique(lines.filter(Boolean)).join('\n')
}
