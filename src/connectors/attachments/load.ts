import { Sema } from 'async-sema'
import type { Db } from '../../db/schema.ts'
import {
  type Attachment,
  findDocument,
  listAttachments,
  settleAttachment,
} from '../../db/tables/attachments.ts'
import {
  type Document,
  documentOf,
  omissionsOf,
  UnreadableError,
  withSources,
} from '../../documents/document.ts'
import { READERS_VERSION } from '../../documents/parser.ts'
import { addDocument, createIndex } from '../../documents/passage-index.ts'
import { byteLimitOf, refusalOf } from '../../documents/readers/registry.ts'
import { MAX_FILE_BYTES } from '../../documents/readers/size.ts'
import { untilAborted } from '../../lib/waiting.ts'
import type { AttachedFile } from '../../report/given.ts'
import { isWebAddress } from '../../report/links.ts'
import { allowsAddress } from '../../report/scope.ts'
import type { Unreadable } from '../../report/source.ts'
import type {
  Attachments,
  AttachmentsWanted,
  LoadedAttachments,
  ReadAttachment,
} from '../../research/attachments.ts'
import type { OpenSources } from '../sources.ts'
import { type AttachmentCache, createAttachmentCache } from './cache.ts'
import { packDocument, unpackDocument } from './stored.ts'

/** Fetches a file from where people attached it. Throws `UnreadableError`. */
export type Download = (file: AttachedFile, signal: AbortSignal) => Promise<Uint8Array>

interface Services {
  db: Db
  sources: Pick<OpenSources, 'web' | 'parser'>
  /** Undefined where people cannot attach files. */
  download: Download | undefined
}

type Parts = Services & AttachmentsWanted & { cache: AttachmentCache }
type Named = Attachment & { location: string; cause: Unreadable | null }

const MAX_ATTACHMENTS = 20
/** Newer readers may get past these. */
const READERS_CAUSES: Unreadable[] = [
  'unsupported',
  'no-text',
  'encoding',
  'too-large',
  'table-too-large',
  'workbook-too-large',
  'too-complex',
]
/** Only a link into a watched repository meets these. */
const PASSING_CAUSES: Unreadable[] = [
  'rate-limited',
  'service-down',
  'bad-key',
  'no-permission',
  'too-many-look-ups',
]
/** Each can take 50 MB while it is read. */
const downloads = new Sema(3)
/** A table that is larger than that waits for the one before, and keeps no other file waiting. */
const largeDownloads = new Sema(1)
const scans = new Sema(6)

export function createAttachments(services: Services): Attachments {
  const cache = createAttachmentCache(services.db)
  return {
    open: (wanted) => openAttachments({ ...services, ...wanted, cache }),
    async deletedIn(threadId) {
      const all = await listAttachments(services.db, threadId)
      return all.filter(({ cause }) => cause === 'deleted').map((one) => locationOf(one, all))
    },
    takesFiles: services.download !== undefined,
  }
}

function openAttachments(parts: Parts): () => Promise<LoadedAttachments> {
  const loads = new Map<string, Promise<LoadedAttachments>>()
  let sweeping: Promise<void> | undefined
  return async () => {
    sweeping ??= parts.cache.dropStale()
    await sweeping
    const all = await listAttachments(parts.db, parts.threadId)
    const named = all.flatMap(({ cause, ...one }): Named[] =>
      cause === 'deleted' ? [] : [{ ...one, cause, location: locationOf(one, all) }],
    )
    const first = named.findIndex(({ turnId }) => parts.focus.includes(turnId))
    const meant = named.slice(Math.max(first, 0))
    const loaded = await Promise.all(
      meant.map(async (attachment, index): Promise<LoadedAttachments> => {
        const { id, location } = attachment
        const cause = causeToPassOver(attachment, meant.slice(index + 1))
        if (cause) parts.cache.delete(id)
        if (cause) return { read: [], skipped: [{ location, cause }] }
        const loading = loads.get(id) ?? load(parts, attachment)
        loads.set(id, loading)
        return withEarlier(parts, await loading, named.slice(0, named.indexOf(attachment) + 1))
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

/** `upTo` ends with the attachment that was loaded. */
function withEarlier(parts: Parts, loaded: LoadedAttachments, upTo: Named[]): LoadedAttachments {
  const replaced = upTo.findLast((one) => causeToPassOver(one, upTo.slice(-1)) === 'replaced')
  if (!replaced) return loaded
  const open = async (): Promise<Document> => {
    const document = await latestOf(parts, replaced)
    return { ...document, source: { ...document.source, isEarlier: true } }
  }
  const earlier = { location: replaced.location, open }
  return { ...loaded, read: loaded.read.map((one) => ({ ...one, earlier })) }
}

/** A second file of the same name is another source. */
function locationOf({ id, url, file }: Omit<Attachment, 'cause'>, all: Attachment[]): string {
  if (!file) return url
  const place = all.filter((one) => one.file?.name === file.name).findIndex((one) => one.id === id)
  return place === 0 ? file.name : `${file.name} (${place + 1})`
}

async function load(parts: Parts, attachment: Named): Promise<LoadedAttachments> {
  const { id, url, location, cause } = attachment
  if (cause && !isWorthAnotherTry(attachment, cause))
    return { read: [], skipped: [{ location, cause }] }
  const cached = parts.cache.get(id)
  if (cached) return allowed(parts, cached)
  try {
    const document = await latestOf(parts, attachment)
    const index = createIndex()
    const added = await addDocument(index, document, { signal: parts.signal })
    const indexed = { url, document, index, passages: added.passages.map(({ excerpt }) => excerpt) }
    await parts.cache.set(id, indexed)
    return allowed(parts, indexed)
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error
    await settle(parts, id, { cause: error.reason })
    return { read: [], skipped: [{ location, cause: error.reason, isNew: true }] }
  }
}

function isWorthAnotherTry(attachment: Attachment, cause: Unreadable): boolean {
  const isOutdated = attachment.readersVersion !== READERS_VERSION
  return mayMend(attachment, cause) || (isOutdated && READERS_CAUSES.includes(cause))
}

/** Slack and GitHub come back, and a permission can be granted. A dead link would delay every later run. */
function mayMend({ file }: Attachment, cause: Unreadable): boolean {
  if (!file) return PASSING_CAUSES.includes(cause)
  return cause === 'missing-scope' || cause === 'unreachable'
}

/** A file that older readers stored is read again. A link is not, since it may lead to other text by now. */
async function latestOf(parts: Parts, attachment: Named): Promise<Document> {
  const { id, file, readersVersion } = attachment
  const packed = await findDocument(parts.db, id)
  const stored = packed && (await unpackDocument(packed))
  if (stored && (!file || readersVersion === READERS_VERSION)) return stored
  let document: Document
  try {
    document = withSources(await read(parts, attachment), (one) => ({ ...one, via: 'given' }))
  } catch (error) {
    if (!stored || parts.signal.aborted || !(error instanceof UnreadableError)) throw error
    if (mayMend(attachment, error.reason)) return stored
    document = stored
  }
  await settle(parts, id, { document: await packDocument(document), cause: null })
  return document
}

function settle(
  { write }: Parts,
  id: string,
  result: { document: Buffer; cause: null } | { cause: Unreadable },
): Promise<void> {
  const settled = { ...result, readersVersion: READERS_VERSION }
  return write((transaction) => settleAttachment(transaction, id, settled))
}

async function read(
  { sources, download, channelScope, signal, readOwn, onOcr }: Parts,
  { url, file, location }: Named,
): Promise<Document> {
  if (!file) {
    const own = allowsAddress(channelScope, url) ? await readOwn(url) : undefined
    return own ?? sources.web.readWithOcr(url, channelScope, { signal, onProgress: onOcr })
  }
  const { name, size } = file
  const refusal = refusalOf(name)
  if (!download || refusal) throw new UnreadableError(refusal ?? 'unsupported')
  const { maxBytes, cause } = byteLimitOf(name)
  if (size > maxBytes) throw new UnreadableError(cause)
  let held = size > MAX_FILE_BYTES ? largeDownloads : downloads
  const parsing = held.acquire().then(async () => {
    // OCR takes minutes, for which other downloads must not wait while there is room beside them.
    const onProgress: typeof onOcr = (progress) => {
      if (held === downloads && scans.tryAcquire()) {
        downloads.release()
        held = scans
      }
      onOcr?.(progress)
    }
    try {
      const bytes = await download(file, signal)
      return await sources.parser.parseWithOcr({ bytes, name }, { signal, onProgress })
    } finally {
      held.release()
    }
  })
  return documentOf(await untilAborted(parsing, signal), location, name)
}

function allowed({ channelScope }: Parts, attachment: ReadAttachment): LoadedAttachments {
  const { document } = attachment
  const { location } = document.source
  // A site can be banned after its page was read.
  if (isWebAddress(location) && !allowsAddress(channelScope, location)) {
    return { read: [], skipped: [{ location, cause: 'ruled-out' }] }
  }
  return {
    read: [attachment],
    // Rows that are not searched may hold what was asked for, though no passage of theirs is found.
    skipped: omissionsOf(document).map((one) => ({
      ...one,
      location,
      ...(one.cause !== 'long-table' && { isUnrelated: true }),
    })),
  }
}
