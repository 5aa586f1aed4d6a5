import { randomUUID } from 'node:crypto'
import { listOrigins, type NewOrigin, saveOrigin, updateOrigin } from '../../db/tables/origins.ts'
import { listWatches, lockChannel, saveWatch, type Watch } from '../../db/tables/watches.ts'
import type { Notice } from '../../evidence/notice.ts'
import type { Wish } from '../../evidence/watch.ts'
import { detectLanguage } from '../../i18n/detect.ts'
import { messages } from '../../i18n/messages.ts'
import { newHook } from '../../signals/ci/hook.ts'
import { GITHUB } from '../../signals/github/intake.ts'
import { Unavailable } from '../../signals/provider.ts'
import type { Asker, Deed, Errand, Services } from '../errand.ts'
import { idleFilterOf, promiseOf } from './promise.ts'
import { type Target, targetIn } from './target.ts'
import { parseWish, wishText } from './wish.ts'

type Repository = Extract<Target, { type: 'repository' }>

/** A watch that has been checked, and what its asker is told once it is stored. */
interface Plan {
  origin: NewOrigin
  wish: Wish
  lines: string[]
  /** For a new hook: what only its asker may see. */
  credentials?: string
}

const PUBLIC_HOST = 'github.com'
const MAX_WATCHES = 25
/** Slack waits three seconds for the answer to a command. */
const LOOKUP_MS = 2500

export const watch: Errand = {
  keywords: { en: 'watch', id: 'pantau' },
  takes: (rest) => !rest || targetIn(rest) !== undefined,
  argument: 'owner/repo',
  purpose:
    'posts its failed CI, bug reports, alerts and releases here. "watch owner/repo#42" has this ' +
    'thread follow one pull request or issue',

  async prepare(services, given, text) {
    const { target, rest = '' } = targetIn(text) ?? {}
    if (!target) return { text: messages[given.language].watch.usage }
    const wish = parseWish(rest, messages[given.language])
    if ('refusal' in wish) return { text: wish.refusal }
    const isIndonesian = wish.instruction && detectLanguage(wish.instruction) === 'id'
    const asker = { ...given, language: isIndonesian ? 'id' : given.language } as const
    const plan = await planFor(services, asker, target, wish)
    return typeof plan === 'string' ? { text: plan } : subscribe(asker, plan)
  },
}

/** Or else why there can be no such watch. */
async function planFor(
  services: Services,
  asker: Asker,
  target: Target,
  wish: Wish,
): Promise<Plan | string> {
  const { watch: words, trouble } = messages[asker.language]
  const signal = AbortSignal.timeout(LOOKUP_MS)
  try {
    const [code, plan] = await Promise.all([
      services.channels.enter(asker.channel, signal),
      target.type === 'hook'
        ? planHook(services, asker, target.name, wish)
        : planRepository(services, asker, target, wish, signal),
    ])
    if (code) return words.cannotPost(code)
    return typeof plan === 'string' ? plan : await checked(services, asker, plan)
  } catch (error) {
    if (signal.aborted) return words.tooSlow
    if (!(error instanceof Unavailable)) throw error
    return error.trouble === 'not-found'
      ? words.notFound(target.name)
      : words.unreadable(target.name, trouble[error.trouble])
  }
}

async function checked(services: Services, asker: Asker, plan: Plan): Promise<Plan | string> {
  const { watch: words } = messages[asker.language]
  const { details, secretHash = null } = plan.origin
  const idle = idleFilterOf(plan.wish, details)
  if (idle) return words.idleFilter(`${idle.field}:`)
  const names = [details.name.toLowerCase()]
  const bar = await services.access.barTo({ details, names, secretHash }, asker.channel)
  if (bar) return words.barred[bar]
  const { instruction } = plan.wish
  const standing = services.hasModel ? words.instruction : words.instructionWithoutModel
  return { ...plan, lines: [...plan.lines, ...(instruction ? [standing(instruction)] : [])] }
}

async function planRepository(
  { github, realm }: Services,
  { language }: Asker,
  { name, number, host = github.host }: Repository,
  wish: Wish,
  signal: AbortSignal,
): Promise<Plan | string> {
  const words = messages[language]
  // Behind a proxy, only the repository's own address tells which GitHub this is.
  if (![github.host, PUBLIC_HOST].includes(host)) return words.watch.otherHost(github.host)
  const details = await github.findRepository(name, signal)
  const isThere = host === github.host || details.url?.startsWith(`https://${host}/`)
  if (!isThere) return words.watch.otherHost(github.host)
  const origin = { realm, provider: GITHUB, details }
  const minutes = Math.ceil((github.poller?.intervalMs ?? 0) / 60_000)
  const how = words.watch.checks(minutes, realm === 'server' && github.receive !== undefined)
  if (number === undefined)
    return { origin, wish, lines: [...promiseOf(wish, details, words), how] }

  const full = `${details.name}#${number}`
  if (wish.topics.length + wish.filters.length > 0) return words.watch.takesNoFilters(full)
  const found = await github.findNumbered(details, number, signal).catch((error: unknown) => {
    if (!(error instanceof Unavailable && error.trouble === 'not-found')) throw error
  })
  if (!found) return words.watch.notFound(full)
  if (found.state !== 'open') return words.watch.hasEnded(full, words.event.state[found.state])
  const only = { number, head: found.head }
  return { origin, wish: { ...wish, only }, lines: [words.watch.follows[found.type](full), how] }
}

/** A hook that the channel already has keeps its URL and its secret. */
async function planHook(
  { db, baseUrl }: Services,
  { channel, language }: Asker,
  name: string,
  given: Wish,
): Promise<Plan | string> {
  const words = messages[language]
  const base = baseUrl()
  if (!base) return words.watch.noServer
  const isFit = given.filters.every(({ field }) => field === 'branch' || field === 'workflow')
  if (!isFit || given.topics.some((topic) => topic !== 'ci')) return words.watch.hookFilters
  const wish: Wish = { ...given, topics: ['ci'] }
  const keys = (await listWatches(db, { channel })).map(({ originKey }) => originKey)
  const old = (await listOrigins(db, keys)).find(({ details }) => details.name === name)
  const { origin, secret } = newHook(name)
  const promise = promiseOf(wish, origin.details, words)
  if (old) {
    const lines = [...promise, words.watch.sameSecret]
    return { origin: { ...origin, details: old.details }, wish, lines }
  }
  const credentials = `RISET_URL=${base}/webhooks/ci/${origin.details.id}\nRISET_SECRET=${secret}`
  return { origin, wish, lines: [...promise, words.watch.credentials], credentials }
}

/** A channel has one watch of an origin, and a thread one of a number. Another replaces it. */
function subscribe({ channel, author, language }: Asker, plan: Plan): Deed {
  const { wish, lines, credentials } = plan
  const words = messages[language].watch
  return async (db, thread): Promise<Notice> => {
    if (wish.only && !thread) return { text: words.needsThread }
    await lockChannel(db, channel)
    const threadId = (wish.only && thread?.id) ?? null
    const origin = await saveOrigin(db, plan.origin)
    const watches = await listWatches(db, { channel })
    const old = watches.find(
      (one) =>
        one.originKey === origin.key &&
        one.threadId === threadId &&
        one.wish.only?.number === wish.only?.number,
    )
    if (!old && watches.length >= MAX_WATCHES) return { text: words.full(MAX_WATCHES) }
    const id = old?.id ?? randomUUID()
    await saveWatch(db, { id, channel, originKey: origin.key, threadId, wish, language, author })
    if (!origin.secretHash) await updateOrigin(db, origin.key, { pollAt: new Date() })
    const { name } = origin.details
    const replaced = old ? [words.replaced(commandOf(old, name))] : []
    const verbatim = credentials ?? `watch ${commandOf({ wish }, name)}`
    return { text: [...lines, ...replaced].join('\n'), verbatim, isSecret: Boolean(credentials) }
  }
}

export function commandOf({ wish }: Pick<Watch, 'wish'>, name: string): string {
  return `${name}${wish.only ? `#${wish.only.number}` : ''} ${wishText(wish)}`.trim()
}
