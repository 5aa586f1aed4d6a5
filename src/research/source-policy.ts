import { limitedIdOf, type Thread } from '../db/tables/threads.ts'
import { asksForGist, pointsAtAttachment } from '../report/given.ts'
import { isWebAddress } from '../report/links.ts'
import { withOperators } from '../report/operators.ts'
import { mayRuleOutWeb, phrasesIn, rulesOutWeb } from '../report/phrases.ts'
import { type Bar, isFromLibrary } from '../report/privacy.ts'
import type { Asked, Request } from '../report/request.ts'
import {
  ANYWHERE,
  AREAS,
  allowsAddress,
  allowsSource,
  isOnlyThread,
  type Narrowing,
  NO_WEB,
  narrowedTo,
  reaches,
  type Scope,
} from '../report/scope.ts'
import type { Area, Source } from '../report/source.ts'
import type { SourceLimit } from './agents/contract.ts'
import type { LoadedAttachments } from './attachments.ts'
import { isOpenTo, type Restricted, type Sources } from './connector.ts'
import { limitingWords, type TraitsOf } from './kind-traits.ts'
import type { ThreadMessages } from './messages.ts'

// Operators and set phrases are parsed from people's words each time, so a reply changes them at
// once and no second copy can fall out of step. Any other limit is a typed argument of a
// delegation.

/** What a run may draw on. It holds for what was stored earlier too, and people can change it meanwhile. */
export interface SourcePolicy {
  scope(): Scope
  allows(source: Source): boolean
  /** Narrows the scope as the supervisor asks, at once, and stores that. Nothing here can widen it. */
  limit(limits: SourceLimit[]): Promise<void>
  /** For when no supervisor has read people's words: rules out the web if they may have. */
  closeWebInDoubt(): Promise<void>
  /** Whether that is why the web is ruled out. */
  isInDoubt(): boolean
  /** Whether this run was limited to what its thread holds, and that is nothing. */
  lacksAttachments(): boolean
  /** Undefined in the operator's own terminal, which no setting for channels limits. */
  channelId: string | undefined
  /** What kept its channel from each private connector or tool when it began, by id. */
  bars: ReadonlyMap<string, Bar>
  /** Whether its channel may use one. The scope of a search may still leave it out. */
  mayUse(restricted: Restricted): boolean
  /** Whether it lies in a folder of the library that is absent. */
  isAbsent(source: Source): boolean
  mayFollowLinks(): boolean
}

interface Parts extends Pick<SourcePolicy, 'bars'> {
  thread: Thread
  sources: Pick<Sources, 'isOffline' | 'isAbsent'>
  /** Anywhere but the sites that the channel's notes ban. */
  channelScope: Scope
  request: Request
  /** The thread's earlier runs, since its last report began. */
  asked: Asked[]
  /** What was asked in the thread that it continues, from when its supervisor says that it does. */
  continues?(): Asked[] | undefined
  /** What people have said during this one. It only grows, as its narrowings do. */
  heard(): string[]
  narrowings(): Narrowing[]
  store(narrowings: Narrowing[]): Promise<void>
  attached: LoadedAttachments
  /** The locations of the thread's links and files that people have deleted. */
  deleted?: string[]
  messages: Pick<ThreadMessages, 'all' | 'isCurrent'>
  takesFiles: boolean
  kindOf: TraitsOf
}

interface State {
  scope: Scope
  /** `open` when people's words may rule out the web, and `closed` once code has taken them so. */
  doubt?: 'open' | 'closed'
  /** Whether the web was ruled out in its own right, which outlasts a limit that is waived. */
  rulesOutWeb?: boolean
}

type Step = (state: State) => State

export function sourcePolicyOf(parts: Parts): SourcePolicy {
  const { thread, sources, channelScope, request, heard, narrowings, attached, bars, kindOf } =
    parts
  const channelId = limitedIdOf(thread.channel)
  const hasNone = attached.read.length + parts.messages.all().length === 0
  // A terminal takes no attachment. Its files are given as the library.
  const own: Area[] = hasNone && !parts.takesFiles ? ['thread', 'library'] : ['thread']
  let before = stateBefore(parts, own, hasNone)
  const replies = (): string[] => [...(request.steers ?? []), ...heard()]
  let known = { count: -1, state: before }

  function state(): State {
    const count = heard().length + narrowings().length + (parts.continues?.()?.length ?? 0)
    if (count !== known.count) {
      before = stateBefore(parts, own, hasNone && !parts.continues?.())
      const steps = stepsOf({ request, replies: replies(), narrowings: narrowings() }, own, kindOf)
      const waived = hasNone && request.clarification ? limitingWords(request, kindOf).length : 0
      const taken = steps.map((step, index) => (index < waived ? waiving(step) : step))
      known = { count, state: taken.reduce(take, before) }
    }
    return known.state
  }

  const scope = (): Scope => state().scope

  async function narrow(wanted: Pick<Narrowing, 'areas' | 'isDoubt'>[]): Promise<void> {
    const now = scope().areas
    const added = wanted
      .filter(({ areas }) => !now?.every((area) => areas.includes(area)))
      .map((one) => ({ ...one, replies: replies().length }))
    if (added.length > 0) await parts.store([...narrowings(), ...added])
  }

  function allows(source: Source): boolean {
    const { location, via } = source
    if (!allowsSource(scope(), source)) return false
    if (via === 'message') return parts.messages.isCurrent(source)
    if (via === 'given' && parts.deleted?.includes(location)) return false
    if (via !== 'given' || source.isEarlier) return true
    return isWebAddress(location)
      ? allowsAddress(channelScope, location)
      : !attached.skipped.some((one) => one.location === location && one.cause === 'replaced')
  }

  return {
    scope,
    allows,
    channelId,
    bars,
    mayUse: (one) =>
      !bars.has(one.id) &&
      isOpenTo(one, channelId) &&
      (one.isLocal || !sources.isOffline(channelId)),
    limit: (limits) => narrow(narrowingOf(limits, own)),
    closeWebInDoubt: () => narrow(state().doubt ? [{ areas: NO_WEB, isDoubt: true }] : []),
    isInDoubt: () => state().doubt === 'closed',
    lacksAttachments: () =>
      hasNone && heard().length === 0 && isOnlyThread(scope()) && !isOnlyThread(before.scope),
    isAbsent: (source) => isFromLibrary(source) && sources.isAbsent(source.location),
    mayFollowLinks: () => !sources.isOffline(channelId) && reaches(scope(), 'web'),
  }
}

/** One step's slices may each name their own place, so together they name all that is wanted. */
function narrowingOf(limits: SourceLimit[], own: Area[]): Pick<Narrowing, 'areas'>[] {
  const named = limits.flatMap((one) => {
    if (one === 'any') return []
    return one === 'thread' ? own : one === 'no-web' ? NO_WEB : one
  })
  const isWanted = (area: Area): boolean =>
    named.includes(area) && !(area === 'web' && limits.includes('no-web'))
  return named.length > 0 ? [{ areas: AREAS.filter(isWanted) }] : []
}

/** How things stand before the run's own words. */
function stateBefore(parts: Parts, own: Area[], hasNone: boolean): State {
  const { request, asked, attached, channelScope, kindOf } = parts
  const { topic, eventId } = request
  const { startsAfresh, isAboutDraft } = kindOf(request)
  const earlier = parts.continues?.() ?? (startsAfresh || isAboutDraft || eventId ? [] : asked)
  const requests = [...earlier.map((one) => one.request), request]
  const lastAnswered = hasNone ? requests.findLastIndex(({ clarification }) => clarification) : -1
  const state = earlier
    .flatMap((one, index) =>
      stepsOf(one, own, kindOf).map((step) => (index <= lastAnswered ? waiving(step) : step)),
    )
    .reduce(take, { scope: channelScope })
  // A summary is of what was given alone. In a follow-up, "lebih ringkas" is about the report.
  const isOfGiven = startsAfresh ? !hasNone : attached.read.length > 0 && pointsAtAttachment(topic)
  const isSummary = isOfGiven && asksForGist(topic)
  return isSummary ? { ...state, scope: { ...state.scope, areas: ['thread'] } } : state
}

function take(state: State, step: Step): State {
  return step(state)
}

/** People were asked for the file that they limited the sources to, and went on without it. */
function waiving(step: Step): Step {
  return (state) => {
    const next = step(state)
    if (!isOnlyThread(next.scope)) return next
    const areas = next.rulesOutWeb ? NO_WEB : state.scope.areas
    return { ...next, scope: { ...next.scope, areas } }
  }
}

/** In the order in which they happened. */
function stepsOf({ request, replies, narrowings }: Asked, own: Area[], kindOf: TraitsOf): Step[] {
  const narrowedAfter = (count: number): Step[] =>
    narrowings.filter((one) => Math.min(one.replies, replies.length) === count).map(narrowing)
  const isReply = (text: string): boolean =>
    kindOf(request).topicFrom === 'reply' || text !== request.topic
  const said = (text: string): Step => saying(text, isReply(text), own)
  return [
    ...limitingWords(request, kindOf).map(said),
    ...narrowedAfter(0),
    ...replies.flatMap((text, index) => [said(text), ...narrowedAfter(index + 1)]),
  ]
}

function narrowing({ areas, isDoubt }: Narrowing): Step {
  return (state) => ({
    ...state,
    scope: narrowedTo(state.scope, areas),
    doubt: isDoubt ? 'closed' : state.doubt,
    rulesOutWeb: state.rulesOutWeb || areas.join() === NO_WEB.join(),
  })
}

/** Within one message a limit wins over words that lift one. */
function saying(text: string, isReply: boolean, own: Area[]): Step {
  const meanings = phrasesIn(text).map(({ meaning }) => meaning)
  const closesWeb = rulesOutWeb(text)
  const lifts = meanings.includes('anywhere')
  const opensWeb =
    lifts || reaches(withOperators({ ...ANYWHERE, areas: [] }, text, new Date()), 'web')
  const doubt = !opensWeb && !closesWeb && mayRuleOutWeb(text, { isReply }) ? 'open' : undefined
  return (state) => {
    let scope = withOperators(
      lifts ? { ...state.scope, areas: undefined } : state.scope,
      text,
      new Date(),
    )
    if (meanings.includes('only-given')) scope = { ...scope, areas: own }
    if (closesWeb) scope = narrowedTo(scope, NO_WEB)
    const kept = opensWeb ? undefined : state
    return {
      scope,
      doubt: kept?.doubt ?? doubt,
      rulesOutWeb: kept?.rulesOutWeb || closesWeb,
    }
  }
}
