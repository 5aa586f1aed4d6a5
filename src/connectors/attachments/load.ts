import { promisify } from 'node:util'
import { gunzip, gzip } from 'node:zlib'
import { Sema } from 'async-sema'
import type { Db } from '../../db/schema.ts'
import {
  type Attachment,
  findDocument,
  listAttachments,
  settleAttachment,
} from '../../db/tables/attachments.ts'
import { type Document, documentOf, UnreadableError } from '../../documents/document.ts'
import { MAX_FILE_BYTES } from '../../documents/parser.ts'
import { addDocument, createIndex } from '../../documents/passage-index.ts'
import { refusalOf } from '../../documents/readers/registry.ts'
import { untilAborted } from '../../lib/waiting.ts'
import type { AttachedFile } from '../../report/given.ts'
import { isWebAddress } from '../../report/links.ts'
import { allowsAddress } from '../../report/scope.ts'
import type { Unreadable } from '../../report/source.ts'
import type {
  Attachments,
  AttachmentsWanted,
  LoadedAttachments,
} from '../../research/attachments.ts'
import type { OpenSources } from '../sources.ts'

/** Fetches a file from where people attached it. Throws `UnreadableError`. */
export type Download = (file: AttachedFile, signal: AbortSignal) => Promise<Uint8Array>

interface Services {
  db: Db
  sources: Pick<OpenSources, 'web' | 'parser'>
  /** Undefined where people cannot attach files. */
  download: Download | undefined
}

type Parts = Services & AttachmentsWanted

const MAX_ATTACHMENTS = 20
/** Each can take 50 MB while it is read. */
const downloads = new Sema(3)

export function createAttachments(services: Services): Attachments {
  return {
    open: (wanted) => openAttachments({ ...services, ...wanted }),
    takesFiles: services.download !== undefined,
  }
}

function openAttachments(parts: Parts): () => Promise<LoadedAttachments> {
  const loads = new Map<string, Promise<LoadedAttachments>>()
  return async () => {
    const all = await listAttachments(parts.db, parts.threadId)
    const named = all.map((one) => ({ ...one, location: locationOf(one, all) }))
    const first = named.findIndex(({ turnId }) => parts.focus.includes(turnId))
    const meant = named.slice(Math.max(first, 0))
    const loaded = await Promise.all(
      meant.map(async (attachment, index): Promise<LoadedAttachments> => {
        const { id, location } = attachment
        const cause = causeToPassOver(attachment, meant.slice(index + 1))
        if (cause) return { read: [], skipped: [{ location, cause }] }
        const loading = loads.get(id) ?? load(parts, attachment)
        loads.set(id, loading)
        return loading
      }),
    )
    return {
      read: loaded.flatMap(({ read }) => read),
      skipped: loaded.flatMap(({ skipped }) => skipped),
    }
  }
}

function causeToPassOver(
  { file, turnId }: Attachment,
  newer: Attachment[],
): Unreadable | undefined {
  const isRevised = newer.some(
    (one) => file && one.file?.name === file.name && one.turnId !== turnId,
  )
  if (isRevised) return 'replaced'
  return newer.length >= MAX_ATTACHMENTS ? 'too-many' : undefined
}

/** A second file of the same name is another source. */
function locationOf({ id, url, file }: Attachment, all: Attachment[]): string {
  if (!file) return url
  const place = all.filter((one) => one.file?.name === file.name).findIndex((one) => one.id === id)
  return place === 0 ? file.name : `${file.name} (${place + 1})`
}

async function load(
  parts: Parts,
  attachment: Attachment & { location: string },
): Promise<LoadedAttachments> {
  const { db, write } = parts
  const { id, url, location, file, cause } = attachment
  // Slack comes back, and a scope can be granted. A dead link would delay every later run.
  const mayMend = file && (cause === 'missing-scope' || cause === 'unreachable')
  if (cause && !mayMend) return { read: [], skipped: [{ location, cause }] }
  const stored = await findDocument(db, id)
  if (stored) return indexed(parts, url, JSON.parse((await promisify(gunzip)(stored)).toString()))
  try {
    const { source, ...body } = await read(parts, attachment)
    const document: Document = { ...body, source: { ...source, via: 'given' } }
    const packed = await promisify(gzip)(JSON.stringify(document))
    await write((transaction) =>
      settleAttachment(transaction, id, { document: packed, cause: null }),
    )
    return await indexed(parts, url, document)
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error
    await write((transaction) => settleAttachment(transaction, id, { cause: error.reason }))
    return { read: [], skipped: [{ location, cause: error.reason, isNew: true }] }
  }
}

async function read(
  { sources, download, channelScope, signal }: Parts,
  { url, file, location }: Attachment & { location: string },
): Promise<Document> {
  if (!file) return sources.web.read(url, channelScope, signal)
  const { name, size } = file
  const refusal = refusalOf(name)
  if (!download || refusal) throw new UnreadableError(refusal ?? 'unsupported')
  if (size > MAX_FILE_BYTES) throw new UnreadableError('too-large')
  const parsing = downloads.acquire().then(async () => {
    try {
      return await sources.parser.parse({ bytes: await download(file, signal), name }, signal)
    } finally {
      downloads.release()
    }
  })
  return documentOf(await untilAborted(parsing, signal), location, name)
}

async function indexed(
  { channelScope, signal }: Parts,
  url: string,
  document: Document,
): Promise<LoadedAttachments> {
  const { source, scannedPages: pages = [] } = document
  const { location } = source
  // A site can be banned after its page was read.
  if (isWebAddress(location) && !allowsAddress(channelScope, location)) {
    return { read: [], skipped: [{ location, cause: 'ruled-out' }] }
  }
  const index = createIndex()
  const added = await addDocument(index, document, { signal })
  return {
    read: [{ url, document, index, passages: added.passages.map(({ excerpt }) => excerpt) }],
    skipped: pages.length > 0 ? [{ location, cause: 'partly-scanned', pages }] : [],
  }
}
