import { Sema } from 'async-sema'
import type { Amount, SearchConfig } from '../../config/config.ts'
import { type Document, UnreadableError } from '../../documents/document.ts'
import type { OcrOptions } from '../../documents/ocr/read-scans.ts'
import type { Parser } from '../../documents/parser.ts'
import type { Log } from '../../lib/log.ts'
import { untilAborted } from '../../lib/waiting.ts'
import { reaches, type Scope } from '../../report/scope.ts'
import type { Place } from '../../report/source.ts'
import { askBackEnd, type BackEnd, type Question } from './back-ends/back-end.ts'
import { chooseBackEnds } from './back-ends/registry.ts'
import { documentOfPage, openPages, type Pages } from './pages.ts'
import { readHits } from './results.ts'

export interface Enquiry extends Question {
  /** Limits it to back ends, by their names in lower case. */
  only?: string[]
  onAnswer?(place: Place): void
}

/** The web: search back ends, and the pages that they and people point to. */
export interface Outside extends Pick<Pages, 'revisit' | 'revisitFile' | 'expire'> {
  /** The back ends that an enquiry would go to, as people see them. */
  names(only?: string[]): string[]
  /**
   * Asks each back end in turn, until `take` makes something of one's pages. Those are whole where
   * they can be had, and all within the scope. Rejects only when aborted.
   */
  search<Taken>(
    enquiry: Enquiry,
    take: (documents: Document[]) => Promise<Taken | undefined>,
  ): Promise<{ taken: Taken | undefined; places: Place[]; undated: Document[] }>
  /** One page or file. Throws `UnreadableError`, or the signal's reason. */
  read(url: string, scope: Scope, signal: AbortSignal): Promise<Document>
  /** As `read`, and reads scans too. It is for a link that a person gave. */
  readWithOcr(
    url: string,
    scope: Scope,
    options: OcrOptions & { signal: AbortSignal },
  ): Promise<Document>
  /** As `read`, but it always asks the site, with the validators of any cached copy. It reads scans too if `hasScans`. */
  readAgain(url: string, scope: Scope, signal: AbortSignal, hasScans?: boolean): Promise<Document>
  close(): Promise<void>
}

export function openOutside(config: SearchConfig, parser: Parser, log: Log): Outside {
  const backEnds = chooseBackEnds(config)
  const pages = openPages(config, parser)
  const largeFiles = new Sema(1)
  const among = (only?: string[]): BackEnd[] =>
    backEnds.filter(({ name }) => only?.includes(name.toLowerCase()) ?? true)
  const outside: Outside = {
    names: (only) => among(only).map(({ name }) => name),
    async search(enquiry, take) {
      const { scope, signal, only } = enquiry
      const reading = { read: pages.read, parse: parser.parse, scope, signal }
      const asked = among(only).filter(({ covers }) => covers?.(scope) ?? true)
      const places: Place[] = []
      const undated: Document[] = []
      for (const backEnd of reaches(scope, 'web') ? asked : []) {
        const place: Place = { name: backEnd.name }
        const onCost = (cost: Amount): void => void Object.assign(place, { cost })
        const { hits, outage } = await askBackEnd(backEnd, { ...enquiry, onCost }, log)
        if (outage) place.outage = outage
        places.push(place)
        enquiry.onAnswer?.(place)
        const read = await readHits(hits, reading)
        undated.push(...read.undated)
        const taken = await take(read.documents)
        if (taken) return { taken, places, undated }
      }
      return { taken: undefined, places, undated }
    },
    read: async (url, scope, signal) => documentOfPage(await pages.read(url, scope, signal)),
    async readWithOcr(address, scope, options) {
      // The cache of pages keeps no bytes.
      const readAfresh = async (): Promise<Document> => {
        const { url, file } = await pages.download(address, scope, options.signal)
        return documentOfPage({ url, content: await parser.parseWithOcr(file, options) })
      }
      const typed = await pages.read(address, scope, options.signal).catch((error: unknown) => {
        if (error instanceof UnreadableError) return error
        throw error
      })
      if (!(typed instanceof UnreadableError))
        return typed.content.scannedPages ? readAfresh() : documentOfPage(typed)
      if (typed.scannedPages) return readAfresh()
      if (typed.reason !== 'too-large') throw typed
      // It may be a table, which is allowed more when a person gave its link.
      const reading = largeFiles
        .acquire()
        .then(() => readAfresh().finally(() => largeFiles.release()))
      return untilAborted(reading, options.signal)
    },
    async readAgain(address, scope, signal, hasScans) {
      pages.expire(address)
      if (hasScans) return outside.readWithOcr(address, scope, { signal })
      return outside.read(address, scope, signal).catch(async (error: unknown) => {
        if (!(error instanceof UnreadableError && error.reason === 'too-large')) throw error
        // It may be a large table whose link a person gave.
        const { url, file } = await pages.download(address, scope, signal)
        return documentOfPage({ url, content: await parser.parse(file, signal) })
      })
    },
    revisit: pages.revisit,
    revisitFile: pages.revisitFile,
    expire: pages.expire,
    close: pages.close,
  }
  return outside
}
