import type { ZodType } from 'zod'
import { OutageError } from '../web/back-ends/back-end.ts'
import { createClient, type Service } from '../web/back-ends/client.ts'
import { userAgentOf } from '../web/http.ts'

export type Api = <Answer>(
  path: string,
  parameters: Record<string, string | number | undefined>,
  shape: ZodType<Answer>,
  signal: AbortSignal,
) => Promise<Answer>

/** A publisher's JSON API. All runs of a process share its pace, and its rests. */
export function createApi(url: string, contact: string | undefined, service: Service): Api {
  const ask = createClient(service)
  const headers = { accept: 'application/json', 'user-agent': userAgentOf(contact) }
  return async (path, parameters, shape, signal) => {
    const address = new URL(`${url}/${path}`)
    for (const [name, value] of Object.entries(parameters))
      if (value !== undefined) address.searchParams.set(name, String(value))
    // A redirect could lead to a site that is ruled out, with a key in its address.
    const request = { headers, redirect: 'error', signal } as const
    const answer = await ask(address, request).catch((error: unknown) => {
      // Its message would quote the body, which may repeat the address.
      throw error instanceof SyntaxError ? new OutageError('down', 'its answer is not JSON') : error
    })
    const parsed = shape.safeParse(answer)
    if (parsed.success) return parsed.data
    const at = parsed.error.issues[0]?.path.join('.')
    throw new OutageError('down', `its answer has an unknown shape${at ? ` at ${at}` : ''}`)
  }
}
