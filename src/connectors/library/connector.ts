import { parse } from 'node:path'
import { translated } from '../../i18n/dictionary.ts'
import { LANGUAGES } from '../../i18n/language.ts'
import { termsOf } from '../../i18n/terms.ts'
import { showLifeDuring } from '../../lib/liveness.ts'
import { isWebAddress } from '../../report/links.ts'
import type { PrivateSources } from '../../report/privacy.ts'
import { MAX_FILES_NAMED, type SkippedFile } from '../../report/source.ts'
import type { Connector } from '../../research/connector.ts'
import type { Library } from './library.ts'

interface Parts {
  library: Library
  /** Otherwise a search names the files that OCR has yet to read. */
  waitsForOcr?: boolean
}

/** The operator's folders. */
export function libraryConnector({ library, waitsForOcr }: Parts): Connector<unknown> {
  const ready = (signal: AbortSignal): Promise<void> =>
    showLifeDuring(waitsForOcr ? library.scansRead(signal) : library.ready(signal))
  return {
    id: 'library',
    isBuiltIn: true,
    isLocal: true,
    allows: (channelId) => library.viewFor(channelId) !== undefined,
    async search({ text, scope, channelId, signal }) {
      if (scope.sites.length > 0) return {}
      await ready(signal)
      const view = library.viewFor(channelId)
      if (!view) return {}
      const { indexes, place, absent } = view
      const files = view.skipped.slice(absent.length)
      const named = new Set(files.length > 0 ? files.filter(mayAnswer(text)) : [])
      const related = [...absent, ...named]
      const others = files.filter((file) => !named.has(file))
      const skipped = [
        ...related,
        ...others.map((file) => ({ ...file, isUnrelated: true as const })),
      ]
      const privacy = { restsOn: whenNamed(related), restsOnIfEmpty: whenNamed(skipped) }
      return { indexes, places: [place], skipped, ...privacy }
    },
    async list({ channelId, signal }) {
      await ready(signal)
      const documents =
        library.viewFor(channelId)?.indexes.flatMap((one) => [...one.documents]) ?? []
      return documents
        .flatMap(({ passages }) => passages[0]?.excerpt.source ?? [])
        .sort((one, other) => (one.location < other.location ? -1 : 1))
    },
    async read(location, { channelId, signal }) {
      if (isWebAddress(location)) return undefined
      await ready(signal)
      return showLifeDuring(library.read(location, channelId, signal))
    },
  }
}

function whenNamed(files: SkippedFile[]): PrivateSources {
  return { libraryFiles: files.slice(0, MAX_FILES_NAMED).map(({ location }) => location) }
}

/** A library may have thousands of pictures, and each search looks at their names. */
const termsOfNames = new WeakMap<SkippedFile, string[]>()

/**
 * Whether a file's name or folder has a word of the query, in either language; a year alone says too
 * little. One that waits for OCR counts too, since asking again later may give another answer.
 */
function mayAnswer(query: string): (file: SkippedFile) => boolean {
  const wordings = [query, ...LANGUAGES.map((language) => translated(query, language))]
  const asked = new Set(wordings.flatMap(termsOf).filter((term) => /\p{L}.|.\p{L}/u.test(term)))
  return (file) => {
    if (file.cause === 'ocr-pending') return true
    const { dir, name } = parse(file.location)
    const terms =
      termsOfNames.get(file) ?? termsOf(`${dir} ${name}`.replace(/[^\p{L}\p{N}]/gu, ' '))
    termsOfNames.set(file, terms)
    return terms.some((term) => asked.has(term))
  }
}
