import { z } from 'zod'
import { type Mode, targetKey } from '../../db/tables/watch-targets.ts'
import { messages } from '../../i18n/messages.ts'
import type { TargetDetails } from '../../report/watch.ts'
import type { Members } from '../members.ts'
import {
  type Plan,
  type PlanContext,
  type ProviderParts,
  type ProviderPlugin,
  type SignalProvider,
  Unavailable,
} from '../provider.ts'
import { optionsText, ownWatchOptions } from '../repository/options.ts'
import { promiseOf, withoutIdleFilters } from '../repository/promise.ts'
import { parseWatchOptions } from '../repository/watch-options.ts'
import { createConnect, nextPage, parseAnswer, type RepositoryApi } from './api.ts'
import { Address, Repository } from './fields.ts'
import { GITHUB } from './intake.ts'
import { createGitHub } from './provider.ts'
import type { Receiver } from './webhook.ts'

// `watch owner/*`: the repositories of an organisation or a user. Each is watched as if by name.

const OWNER = 'github-owner'
const TARGET = /^(?<login>\w[\w-]{0,38})\/\*[,.]?(?= |$)/
const MIN_INTERVAL_MS = 5 * 60_000

/**
 * With credentials GitHub allows 5,000 requests an hour, and an unchanged list is free. With none it allows
 * 60: every 15 minutes, five for each repository and two for the listing.
 */
const LIMITS = {
  known: { maxPolled: 20, pages: 5 },
  anonymous: { maxPolled: 2, pages: 1 },
}

const Account = z.object({
  login: z.string().regex(/^[\w-]+$/),
  type: z.string(),
  html_url: Address,
})
const Standing = z.object({ archived: z.boolean().nullish(), fork: z.boolean().nullish() })
const Cursor = z.object({ listedAt: z.number() }).catch({ listedAt: 0 })

export const gitHubOwnerProvider: ProviderPlugin = { open }

function open({ config: { github: config }, mode, members }: ProviderParts): SignalProvider {
  const connect = createConnect(config)
  const { poller, receive, findRepository } = createGitHub(config)
  const intervalMs = Math.max(poller.intervalMs, MIN_INTERVAL_MS)
  const hasWebhook = mode === 'server' && receive !== undefined
  const hasCredentials = Boolean(config.token || config.app)
  const { maxPolled, pages } = hasCredentials ? LIMITS.known : LIMITS.anonymous
  const apiOf = (name: string, signal: AbortSignal): RepositoryApi =>
    connect({ owner: loginOf(name) }, signal)
  return {
    id: OWNER,
    hasMembers: true,
    finderOf(owner, named) {
      const name = nameUnder(owner, named)
      if (!name) return undefined
      return async (signal) => {
        const details = await findRepository(name, signal)
        // A repository that was transferred redirects to its new owner.
        if (!nameUnder(owner, details.name)) throw new Unavailable('not-found')
        return { mode, provider: GITHUB, details }
      }
    },
    parseTarget(text) {
      const [match, login] = TARGET.exec(text) ?? []
      return match
        ? { target: { name: `${login}/*` }, rest: text.slice(match.length).trim() }
        : undefined
    },
    parseOptions: parseWatchOptions,
    writeOptions: (watchOptions) => optionsText(ownWatchOptions(watchOptions)),
    async plan({ name }, context) {
      const { owner: words, watch } = messages[context.language]
      const how = words.checks(maxPolled, minutesOf(poller.intervalMs), minutesOf(intervalMs))
      const account = await findAccount(apiOf(name, context.signal), name)
      const unheard = hasWebhook
        ? [words.withWebhook]
        : [words.withoutWebhook, watch.pollingMisses(hasCredentials)]
      return plan(account, context, [how, ...unheard])
    },
    poller: {
      intervalMs,
      fault: poller.fault,
      patienceWith: poller.patienceWith,
      warning: (why, { name }, { owner }) => owner.broken(name, why),
      async poll(watchTarget, { cursor }, signal) {
        const listedAt = Date.now()
        const { name, id } = watchTarget
        const { repositories, isComplete } = await list(apiOf(name, signal), name, pages)
        await members.keepInStep(targetKey(mode, OWNER, id), {
          targets: repositories.map((details) => ({ mode, provider: GITHUB, details })),
          since: new Date(Cursor.parse(cursor).listedAt),
          isComplete,
          maxPolled,
          hasWebhook,
        })
        return { watchTarget, events: [], cursor: { listedAt }, providerErrors: {}, malformed: [] }
      },
    },
    react: () => ({}),
    describe: ({ title }, { name }) => ({ headline: title, topic: name }),
    evidence: () => ({ groups: [], caveats: [] }),
  }
}

/** Has a delivery's repository join its owner's watches before its event is stored, or leave them. */
export function withMembers(receive: Receiver, members: Members, mode: Mode): Receiver {
  return async (delivery) => {
    const received = await receive(delivery)
    if (!received) return undefined
    const { watchTarget: details, repository, event } = received
    const watchTarget = { mode, provider: GITHUB, details }
    const parentKey = targetKey(mode, OWNER, loginOf(details.name).toLowerCase())
    if (!isFollowed(repository)) await members.dismiss(watchTarget)
    else if (event) await members.admit(parentKey, watchTarget)
    return received
  }
}

function plan(
  { login, html_url: url }: z.output<typeof Account>,
  { watchOptions, language }: PlanContext,
  how: string[],
): Plan | string {
  const words = messages[language]
  const details = { id: login.toLowerCase(), name: `${login}/*`, url, isPrivate: false }
  const typical = { ...details, defaultBranch: words.owner.defaultBranch }
  const promise = promiseOf(ownWatchOptions(watchOptions), typical, words)
  const lines = [...promise, words.owner.covers, ...how]
  const checked = withoutIdleFilters(
    { watchTarget: { details: typical }, watchOptions, lines },
    language,
  )
  return typeof checked === 'string' ? checked : { ...checked, watchTarget: { details } }
}

async function findAccount(api: RepositoryApi, name: string): Promise<z.output<typeof Account>> {
  return parseAnswer(Account, (await api.get(`/users/${loginOf(name)}`)).data)
}

/** The last pushed to first. Of a user, GitHub lists only the public ones. */
async function list(
  api: RepositoryApi,
  name: string,
  pages: number,
): Promise<{ repositories: TargetDetails[]; isComplete: boolean }> {
  const { login, type } = await findAccount(api, name)
  const isOrganisation = type === 'Organization'
  const repositories: TargetDetails[] = []
  let path: string | undefined =
    `/${isOrganisation ? 'orgs' : 'users'}/${login}/repos?sort=pushed&direction=desc&per_page=100`
  for (let page = 0; path && page < pages; page += 1) {
    const response = await api.get(path)
    const items = parseAnswer(z.array(z.unknown()), response.data)
    repositories.push(...items.filter(isFollowed).map((item) => parseAnswer(Repository, item)))
    path = nextPage(path, response)
  }
  return { repositories, isComplete: !path && isOrganisation }
}

/** The owner's repository that a link, a full name or a bare name means. */
function nameUnder({ name, url }: TargetDetails, named: string): string | undefined {
  const login = loginOf(name)
  const [text, home] = [named.toLowerCase(), `${url}/`.toLowerCase()]
  const own = text.startsWith(home)
    ? text.slice(home.length).split(/[/?#]/)[0]
    : text.replace(`${login.toLowerCase()}/`, '')
  return own && /^[\w.-]+$/.test(own) ? `${login}/${own}` : undefined
}

function isFollowed(repository: unknown): boolean {
  const { archived, fork } = Standing.safeParse(repository).data ?? {}
  return !archived && !fork
}

function minutesOf(ms: number): number {
  return Math.ceil(ms / 60_000)
}

function loginOf(name: string): string {
  return name.slice(0, name.indexOf('/'))
}
