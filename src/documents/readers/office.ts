import { posix } from 'node:path'
import { dateOf } from '../dates.ts'
import { type Content, tidy, UnreadableError } from '../document.ts'
import { attributeOf, type HtmlNode, parseXml, tagsIn } from './dom.ts'
import type { ByteLimit } from './size.ts'
import { type Parts, unzipParts } from './zip.ts'

/** The container of Office 97 files, and of newer ones that have a password. */
const COMPOUND_FILE = Buffer.from('d0cf11e0a1b11ae1', 'hex')
const ENCRYPTED = Buffer.from('EncryptedPackage', 'utf16le')
const STOCK_TITLE =
  /^(?:PowerPoint Presentation|Presentasi PowerPoint|Word Document|Slide 1|Untitled.*)$/i
const STOCK_AUTHOR =
  /^(?:(?:Microsoft Office |Windows )?User|Admin(?:istrator)?|Author|Unknown|openpyxl|python-\w+)$/i
const PICTURE_START = /<\w+:pic[\s>]/
const PICTURE_END = /<\/\w+:pic>/
const PICTURE_SIZE = /:ext cx="(\d+)" cy="(\d+)"/
/** 8 by 3 centimetres, in the units of Office's drawings. */
const LEAST_PICTURE = { width: 8 * 360_000, height: 3 * 360_000 }

interface Relation {
  id: string
  type: string
  path: string
}

export type Details = Pick<Content, 'title' | 'author' | 'date' | 'isFileDate'>

export function openOffice(bytes: Uint8Array, unpacked?: ByteLimit): Parts {
  if (isOffice97(bytes)) throw new UnreadableError('unsupported')
  return unzipParts(bytes, unpacked)
}

/** Throws for a newer file that has a password. */
export function isOffice97(bytes: Uint8Array): boolean {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  if (!file.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) return false
  if (file.includes(ENCRYPTED)) throw new UnreadableError('locked')
  return true
}

export function openOpenDocument(bytes: Uint8Array): Parts {
  const parts = unzipParts(bytes)
  const manifest = xmlOf(parts, 'META-INF/manifest.xml')
  if (tagsIn(manifest, 'encryption-data').length > 0) throw new UnreadableError('locked')
  return parts
}

export function xmlOf(parts: Parts, path: string | undefined): HtmlNode {
  const part = path === undefined ? undefined : parts.get(path)
  if (!part) throw new UnreadableError('damaged')
  return parseXml(new TextDecoder().decode(part))
}

/** The parts that a part refers to. The package itself has the empty path. */
export function relationsOf(parts: Parts, path: string): Relation[] {
  const folder = posix.dirname(path)
  const list = posix.join(folder, '_rels', `${posix.basename(path)}.rels`)
  if (!parts.has(list)) return []
  return tagsIn(xmlOf(parts, list), 'Relationship').map((relation) => ({
    id: attributeOf(relation, 'id') ?? '',
    type: posix.basename(attributeOf(relation, 'type') ?? ''),
    path: posix.resolve('/', folder, attributeOf(relation, 'target') ?? '').slice(1),
  }))
}

export function mainPathOf(parts: Parts): string {
  return relationsOf(parts, '').find(({ type }) => type === 'officeDocument')?.path ?? ''
}

/** The attribute r:id, whatever its prefix. */
export function relationIdOf(node: HtmlNode): string {
  return [...(node.attributes ?? [])].find((each) => each.name.endsWith(':id'))?.value ?? ''
}

export function detailsOf(parts: Parts): Details {
  const core = relationsOf(parts, '').find(({ type }) => type === 'core-properties')?.path
  // The second is OpenDocument's.
  const path = core ?? 'meta.xml'
  if (!parts.has(path)) return {}
  const properties = xmlOf(parts, path)
  const field = (...names: string[]): string | undefined =>
    names.map((name) => tidy(tagsIn(properties, name)[0]?.textContent ?? '')).find(Boolean)
  const date = field('modified', 'created', 'date', 'creation-date')
  return statedDetails(field('title'), field('initial-creator', 'creator'), date)
}

/** Without the values that a program fills in by itself. */
export function statedDetails(title = '', author = '', date = ''): Details {
  const saved = dateOf(date)
  return {
    title: tidy(title).replace(STOCK_TITLE, ''),
    author: tidy(author).replace(STOCK_AUTHOR, ''),
    ...(saved && { date: saved, isFileDate: true }),
  }
}

/** Names the pictures of these parts as not read, unless all are as small as a logo. */
export function picturesIn(parts: Parts, paths: string[]): Pick<Content, 'omissions'> {
  const isLarge = (picture: string): boolean => {
    const [, width, height] = PICTURE_SIZE.exec(picture.split(PICTURE_END, 1).join()) ?? []
    return Number(width) >= LEAST_PICTURE.width && Number(height) >= LEAST_PICTURE.height
  }
  const hasOne = (path: string): boolean =>
    new TextDecoder().decode(parts.get(path)).split(PICTURE_START).slice(1).some(isLarge)
  return paths.some(hasOne) ? { omissions: [{ cause: 'pictures' }] } : {}
}
