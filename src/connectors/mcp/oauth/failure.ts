import { OAuthError, RegistrationRejectedError } from '@modelcontextprotocol/client'
import { codeOf, messageOf } from '../../../lib/errors.ts'

/** Why a request for tokens failed. The reply may repeat a token, so only its code is passed on. */
export function failureOf(error: unknown): string {
  if (error instanceof RegistrationRejectedError) return `HTTP ${error.status}`
  if (error instanceof OAuthError) {
    const status = /^HTTP \d{3}\b/.exec(error.message)?.[0]
    return status ?? (/^[a-z_]{1,40}$/.test(error.code) ? error.code : 'an unknown error')
  }
  if (error instanceof SyntaxError || Object(error).name === 'ZodError')
    return 'its reply is not valid'
  const code = error instanceof Error && codeOf(error.cause)
  return code ? `no connection, ${code}` : messageOf(error)
}
