import type { Wanted } from '../evidence/export.ts'
import type { Outcome } from '../evidence/report.ts'
import { titleOf, toMarkdown } from './outcome-markdown.ts'

export interface MadeFile {
  /** Safe for any file system, with its extension. */
  name: string
  title: string
  bytes: Uint8Array
  /** For a picture. */
  altText?: string
}

export async function makeFile(outcome: Outcome, _wanted: Wanted): Promise<MadeFile> {
  return { name: 'report.md', title: titleOf(outcome), bytes: Buffer.from(toMarkdown(outcome)) }
}
