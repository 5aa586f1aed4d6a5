export const FORMATS = ['pdf', 'docx', 'xlsx', 'pptx', 'md', 'csv', 'json'] as const

export type Format = (typeof FORMATS)[number]

/** A file that is made of a report. This shape is stored: add fields, and never change one. */
export type Wanted = { format: Format; withEvidence: boolean } | { chart: number }

export interface MadeFile {
  /** Safe for any file system, with its extension. */
  name: string
  title: string
  bytes: Uint8Array
  /** For a picture. */
  altText?: string
}
