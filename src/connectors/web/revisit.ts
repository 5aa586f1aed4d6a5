import type { File } from '../../documents/document.ts'
import type { Snapshot } from '../../documents/snapshots/snapshot.ts'
import type { Scope } from '../../report/scope.ts'
import { type Fetcher, followRedirects, redirectOf } from './fetcher.ts'
import { fileOf } from './replies.ts'

/** How a server names one version of what is at `url`, where the redirects led. */
export interface Validators {
  url: string
  etag?: string
  lastModified?: string
}

export interface Revisit<Read = Snapshot> {
  snapshot: Read
  validators: Validators
}

export interface Revisiting {
  scope: Scope
  /** From the last visit. */
  known?: Validators
  signal: AbortSignal
}

interface Parts<Read> {
  getOnce: Fetcher['getOnce']
  snapshot(file: File, signal: AbortSignal): Promise<Read>
  admit(url: URL, scope: Scope): URL
}

/** Always asks the site, and caches nothing. Undefined if the site says that nothing has changed. */
export function revisit<Read>(
  { getOnce, snapshot, admit }: Parts<Read>,
  start: URL,
  { scope, known, signal }: Revisiting,
): Promise<Revisit<Read> | undefined> {
  return followRedirects(start, async (target) => {
    const url = admit(target, scope)
    const { etag, lastModified }: Partial<Validators> = known?.url === url.href ? known : {}
    const reply = await getOnce(url, { signal, etag, lastModified })
    if (reply.status === 304 && (etag || lastModified)) return undefined
    const { headers } = reply
    const validators = { url: url.href, etag: headers.etag, lastModified: headers['last-modified'] }
    return (
      redirectOf(reply, url) ?? { snapshot: await snapshot(fileOf(reply, url), signal), validators }
    )
  })
}
