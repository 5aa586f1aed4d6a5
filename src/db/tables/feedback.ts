import type { Generated } from 'kysely'

/** What one person last said of one answer. */
export interface FeedbackTable {
  runId: string
  person: string
  isGood: boolean
  givenAt: Generated<Date>
}

declare module '../schema.ts' {
  interface Tables {
    feedback: FeedbackTable
  }
}
