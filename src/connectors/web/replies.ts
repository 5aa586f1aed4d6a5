import { unescape as percentDecode } from 'node:querystring'
import { type File, UnreadableError } from '../../documents/document.ts'
import type { Unreadable } from '../../report/source.ts'
import { isSuccess, type Reply } from './http.ts'

const CAUSES: Readonly<Record<number, Unreadable>> = {
  401: 'locked',
  402: 'locked',
  403: 'locked',
  404: 'not-found',
  407: 'locked',
  410: 'not-found',
  451: 'locked',
}

/** What a reply holds, for the parser. Throws `UnreadableError` unless it is a success. */
export function fileOf({ status, headers, bytes }: Reply, url: URL): File {
  if (!isSuccess(status)) throw new UnreadableError(CAUSES[status] ?? 'unreachable')
  return { bytes, name: nameOf(url, headers), contentType: headers['content-type'], url: url.href }
}

/** A download such as /unduh?id=7 has its name, and so its format, only in a header. */
export function nameOf({ pathname }: URL, headers: Reply['headers']): string {
  const disposition = headers['content-disposition'] ?? ''
  const given = /filename\*?=(?:[\w-]+'[\w-]*')?"?([^";]+)/i.exec(disposition)?.[1]
  return percentDecode(given?.trim() ?? pathname)
}
