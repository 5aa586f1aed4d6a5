import { showLifeDuring } from '../../lib/liveness.ts'
import { MAX_FILES_NAMED } from '../../report/source.ts'
import type { Connector } from '../../research/connector.ts'
import type { Library } from './library.ts'

interface Parts {
  library: Library
  /** Otherwise a search names the files that OCR has yet to read. */
  waitsForOcr?: boolean
}

/** The operator's folders. */
export function libraryConnector({ library, waitsForOcr }: Parts): Connector<unknown> {
  return {
    id: 'library',
    isBuiltIn: true,
    isLocal: true,
    allows: (channelId) => library.viewFor(channelId) !== undefined,
    async search({ scope, channelId, signal }) {
      if (scope.sites.length > 0) return {}
      await showLifeDuring(waitsForOcr ? library.scansRead(signal) : library.ready(signal))
      const view = library.viewFor(channelId)
      if (!view) return {}
      const { indexes, place, skipped } = view
      const libraryFiles = skipped.slice(0, MAX_FILES_NAMED).map(({ location }) => location)
      return { indexes, places: [place], skipped, restsOn: { libraryFiles } }
    },
  }
}
