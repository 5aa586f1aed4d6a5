import type { ToolAnnotations } from '@modelcontextprotocol/server'
import type { ZodObject, z } from 'zod'

export type Result = Record<string, unknown>

export interface Tool<Input extends ZodObject = ZodObject> {
  name: string
  description: string
  input: Input
  annotations: ToolAnnotations
  /** The message of a `UsageError` is for the caller. */
  call(input: z.output<Input>, signal: AbortSignal): Promise<Result>
}

/** Clients are reported to give up on a call after 60 seconds. */
export const MAX_WAIT_SECONDS = 45

export const READ_ONLY: ToolAnnotations = { readOnlyHint: true, openWorldHint: false }

/** Gives `call` the type of `input`. */
export function tool<Input extends ZodObject>(definition: Tool<Input>): Tool {
  return definition
}
