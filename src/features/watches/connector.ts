import { z } from 'zod'
import { UnreadableError } from '../../documents/document.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, oneLine } from '../../lib/text.ts'
import type { Outage, Unreadable } from '../../report/source.ts'
import type { Connector, ConnectorTool, ToolResults } from '../../research/connector.ts'
import { ITEM_KINDS, type Repository, SEARCH_KINDS } from '../../research/look-ups.ts'
import { type Reader, readLink, type Watched } from '../../research/watched.ts'

/** About as much as one call of `read` shows. */
const MAX_PASSAGES = 28
const MAX_REPOSITORIES_NAMED = 20
const MAX_ASKED_CHARACTERS = 100
const OF_OWNERS = 'If an owner is watched whole, name any of its repositories.'

/** After one of these, the same call may go better. */
const OUTAGES: Partial<Record<Unreadable, Outage>> = {
  'rate-limited': 'rate-limited',
  'bad-key': 'bad-key',
  'service-down': 'down',
}

const optional = z
  .string()
  .nullish()
  .transform((text) => text?.trim() || undefined)
const day = z.iso
  .date()
  .nullish()
  .transform((text) => text ?? undefined)

const item = z.object({
  kind: z.enum(ITEM_KINDS),
  id: z.coerce.string().describe('A number, an id, a commit or a path'),
  ref: optional.describe('A file’s commit or branch'),
  workflow: optional.describe('A run’s, if known'),
  repository: optional,
})

const search = z.object({
  kind: z.enum(SEARCH_KINDS),
  words: optional.describe('A few, all of which must match. No operators'),
  since: day,
  until: day,
  repository: optional,
})

/** Look-ups in the repositories that a channel watches. A channel that watches none gets no tools. */
export function repositoryConnector({ watched }: { watched: Watched }): Connector {
  /** The channel is checked again at each call, since it can be shared during a run. */
  async function ask(
    { reader, service }: { reader: Reader; service: string },
    given: string | undefined,
    asked: string,
    lookUp: (repository: Repository) => Promise<ToolResults>,
  ): Promise<ToolResults> {
    const all = await watched.repositories(reader)
    let meant = meantAmong(all, given)
    const location = (): string => {
      const name = meant.length === 1 ? meant[0]?.name : given
      return [name, asked]
        .flatMap((text) => (text ? clip(oneLine(text), MAX_ASKED_CHARACTERS) : []))
        .join(', ')
    }
    try {
      if (given && meant.length === 0) meant = await watched.repositoriesNamed(reader, given)
      const [repository, ...others] = meant
      if (repository && others.length === 0)
        return { ...(await lookUp(repository)), places: [{ name: repository.service }] }
      const cause = given && !repository ? 'not-watched' : 'which-repository'
      return {
        refusal: `Give "repository". Only these can be read here: ${namesOf(all)}. ${OF_OWNERS}`,
        places: [{ name: service }],
        // The researcher may yet correct its call.
        skipped: [{ location: location(), cause, isUnrelated: true }],
      }
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error
      return {
        places: [{ name: service, outage: OUTAGES[error.reason] }],
        skipped: [{ location: location(), cause: error.reason }],
      }
    }
  }

  function toolsFor(reader: Reader, all: Repository[], service: string): ConnectorTool[] {
    const { kinds } = messages[reader.language].lookUp
    const lookUp: ConnectorTool<z.output<typeof item>> = {
      name: 'lookUp',
      description:
        `Fetches one thing from ${namesOf(all)}. ${OF_OWNERS} A failed run comes with its logs’ errors and its ` +
        'diff, and a job with its log. To see more of it, read after the last passage, or search within it.',
      input: item,
      maxPassages: MAX_PASSAGES,
      execute: ({ repository, ...wanted }) =>
        ask({ reader, service }, repository, `${kinds[wanted.kind]} ${wanted.id}`, async (one) => ({
          documents: [await one.fetch(wanted)],
        })),
    }
    const searchRepository: ConnectorTool<z.output<typeof search>> = {
      name: 'searchRepository',
      description:
        'Lists what matches in one of those repositories, which search does not cover. "shipped" is the ' +
        'merged pull requests, releases and deployments of a period, by default the last 7 days.',
      input: search,
      maxPassages: 2 * MAX_PASSAGES,
      execute: ({ repository, ...wanted }) =>
        ask({ reader, service }, repository, kinds[wanted.kind], async (one) => ({
          excerpts: await one.search(wanted),
        })),
    }
    return [lookUp, searchRepository]
  }

  return {
    id: 'repository',
    isBuiltIn: true,
    // Some repositories are public, so `watched` decides for each who may see it.
    isPrivate: false,
    isLocal: true,
    isScreened: true,
    area: 'watched',
    // The service allows few searches a minute, so only a tool asks it.
    places: [],
    search: async () => ({}),
    read: (location, { signal }, { thread, request: { language } }) =>
      readLink(watched, { thread, language, signal }, location),
    async tools(signal, { thread, request: { language } }) {
      const reader = { thread, language, signal }
      const all = await watched.repositories(reader)
      return all[0] ? toolsFor(reader, all, all[0].service) : []
    },
  }
}

/** With no name, it is the thread's own, or the only one. */
function meantAmong(all: Repository[], given: string | undefined): Repository[] {
  return given
    ? all.filter(({ name }) => `/${name.toLowerCase()}`.endsWith(`/${given.toLowerCase()}`))
    : all.filter(({ isOfThread }) => isOfThread || all.length === 1)
}

function namesOf(all: Repository[]): string {
  const names = all
    .toSorted((one, other) => Number(other.isOfThread) - Number(one.isOfThread))
    .slice(0, MAX_REPOSITORIES_NAMED)
    .map(({ name, isOfThread }) => (isOfThread ? `${name} (this thread’s)` : name))
  const more = all.length - names.length
  return `${names.join(', ') || 'none'}${more > 0 ? ` and ${more} more` : ''}`
}
