import type { ZodType } from 'zod'
import type { Step } from '../../db/tables/slices.ts'
import type { Document } from '../../documents/document.ts'
import type { Excerpt, Passage } from '../../report/source.ts'
import type { Run } from '../run.ts'
import type { Links } from './links.ts'

/** One of a researcher's tools. The wrapper counts the call, stores it and shows what it gave. */
export interface Tool<Input = unknown> {
  id: string
  description: string
  input: ZodType<Input>
  /** Throws `ToolError`. */
  execute(input: Input, context: CallContext): Promise<ToolResult>
}

/** What one call may use. */
export interface CallContext {
  run: ToolRun
  /** The places that its researcher is limited to, if it is. */
  places: string[] | undefined
  links: Links
  /** A document that the researcher may see, by its id or a link's. Throws `ToolError`. */
  open(id: string): Promise<Document>
  /** Stores what was read of opened documents, so that it can be cited. */
  keep(excerpts: Excerpt[]): Promise<Passage[]>
}

export type ToolRun = Pick<
  Run,
  | 'passageStore'
  | 'documents'
  | 'attached'
  | 'sourcePolicy'
  | 'submitted'
  | 'tools'
  | 'request'
  | 'isLocal'
  | 'limits'
>

export interface ToolResult
  extends Pick<Step, 'toRead' | 'comparison' | 'isPrivate' | 'remarkFrom'> {
  passages: Passage[]
  /** What the researcher is told beside them. Outside text in it has been made inert. */
  remark: string
  /** For the transcript, in place of the call. */
  queries?: string[]
}

/** A call that cannot be answered. The researcher is told why, and may put it right. */
export class ToolError extends Error {
  override readonly name = 'ToolError'
}
