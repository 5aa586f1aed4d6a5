import PostalMime, { type Attachment, type Email } from 'postal-mime'
import { maskSecrets } from '../../lib/secrets.ts'
import type { Omission } from '../../report/source.ts'
import { dateOf } from '../dates.ts'
import { type Block, type Content, type FileHints, tidy, UnreadableError } from '../document.ts'
import { parseHtml } from './dom.ts'
import { htmlBlocks } from './html-blocks.ts'
import { plainTextBlocks } from './plain-text.ts'

/** What a mail program adds by itself, and shows as no attachment. */
const SIGNATURE = /^application\/(?:x-)?(?:pkcs7|pgp)-signature$/
const EXTENSIONS: Record<string, string> = {
  'message/rfc822': '.eml',
  'application/pdf': '.pdf',
  'text/html': '.html',
  'text/csv': '.csv',
}

export async function readEmail(bytes: Uint8Array, hints: FileHints = {}): Promise<Content> {
  const email = await PostalMime.parse(asSent(bytes), { rfc822Attachments: true })
  const title = tidy(email.subject ?? '')
  const sender = tidy(email.from?.name || email.from?.address || '')
  // The library's own date is in UTC, where it may be another day than the sender's.
  const date = dateOf(email.headers.find(({ key }) => key === 'date')?.value)
  const from = [sender, email.from?.address !== sender && email.from?.address].filter(Boolean)
  const opening: Block[] = [
    { kind: 'heading', text: title, level: 1 },
    { kind: 'paragraph', text: sender && tidy(`From: ${from.join(', ')}`) },
  ]
  const attached: Content[] = []
  for (const attachment of email.attachments.filter(isShownAsFile)) {
    attached.push(await readAttachment(attachment, hints))
  }
  const omissions = attached.flatMap((content) => content.omissions ?? [])
  return {
    title,
    publisher: sender,
    date,
    blocks: [
      ...opening.filter((block) => block.kind !== 'table' && block.text),
      ...bodyOf(email),
      ...attached.flatMap(({ blocks }) => blocks),
    ],
    ...(omissions.length > 0 && { omissions }),
  }
}

/** An editor may add a byte-order mark, or end lines with CR alone. Either would hide headers. */
function asSent(bytes: Uint8Array): Buffer {
  const raw = Buffer.from(bytes)
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '')
  return Buffer.from(raw.includes('\n') ? raw : raw.replaceAll('\r', '\n'), 'latin1')
}

/** Both forms say the same, but only HTML keeps tables. */
function bodyOf({ html = '', text = '' }: Email): Block[] {
  const blocks = htmlBlocks(parseHtml(`<div>${html}</div>`), { keepLinks: true })
  return blocks.length > 0 ? blocks : plainTextBlocks(maskSecrets(text.replace(/\r\n?/g, '\n')))
}

function isShownAsFile({ related, mimeType }: Attachment): boolean {
  return !(related && mimeType.startsWith('image/')) && !SIGNATURE.test(mimeType)
}

/** Its text under its name, or else why it was left out. */
async function readAttachment(attachment: Attachment, { readInner }: FileHints): Promise<Content> {
  const { filename, mimeType, content } = attachment
  const name = tidy(filename ?? '') || `attachment${EXTENSIONS[mimeType] ?? ''}`
  const bytes = typeof content === 'string' ? Buffer.from(content) : new Uint8Array(content)
  try {
    const read = await readInner?.({ name, bytes })
    if (!read?.blocks.length) throw new UnreadableError('no-text', read?.scannedPages)
    const omissions: Omission[] = [...(read.omissions ?? [])]
    if (read.scannedPages?.length) omissions.push({ cause: 'partly-scanned', parts: [name] })
    // A page's number would be taken for one of the e-mail.
    const blocks = read.blocks.map(({ page: _page, slide: _slide, ...block }) => block)
    return { blocks: [{ kind: 'heading', text: name, level: 1 }, ...blocks], omissions }
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error
    return {
      blocks: [],
      omissions: [{ cause: error.scannedPages ? 'partly-scanned' : error.reason, parts: [name] }],
    }
  }
}
