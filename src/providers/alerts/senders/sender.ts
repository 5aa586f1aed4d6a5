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
