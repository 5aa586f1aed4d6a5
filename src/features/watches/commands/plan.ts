import type { Db } from '../../../db/schema.ts'
import type { Mode, NewTarget } from '../../../db/tables/watch-targets.ts'
import { messages } from '../../../i18n/messages.ts'
import { type Plan, providerErrorOf } from '../../../providers/provider.ts'
import type { Claimed, Providers } from '../../../providers/registry.ts'
import type { Bar } from '../../../report/privacy.ts'
import type { TargetDetails, WatchOptions } from '../../../report/watch.ts'
import type { Access } from '../../../threads/access.ts'
import { type Asker, cannotPostIn, LOOKUP_MS } from '../../../threads/commands/command.ts'
import type { Channels } from '../../../threads/surface.ts'

export interface WatchNeeds {
  mode: Mode
  access: Access
  db: Db
  channels: Channels
  providers: Providers
  /** Where other machines reach Riset. Undefined where it serves no HTTP. */
  baseUrl(): string | undefined
  hasModel: boolean
}

export type CheckedPlan = Plan & { watchTarget: NewTarget }

/** Checks a watch against its channel and its target. A string says why there can be none. */
export async function planFor(
  { access, baseUrl, channels, hasModel, mode }: WatchNeeds,
  { channel, language }: Asker,
  { provider, target }: Claimed,
  watchOptions: WatchOptions,
): Promise<CheckedPlan | string> {
  const { watch: words, providerError } = messages[language]
  const signal = AbortSignal.timeout(LOOKUP_MS)
  const bars = new Map<TargetDetails, Bar | undefined>()

  async function refusalOf(details: TargetDetails): Promise<string | undefined> {
    const watchTarget = { provider: provider.id, details, names: [details.name.toLowerCase()] }
    if (!bars.has(details)) bars.set(details, await access.barTo(watchTarget, channel))
    const bar = bars.get(details)
    return bar && words.barred[bar]
  }

  const context = {
    channel,
    language,
    watchOptions,
    baseUrl: baseUrl(),
    hasModel,
    refusalOf,
    signal,
  }
  const planning = async (): Promise<Plan | string> => {
    const plan = await provider.plan(target, context)
    return typeof plan === 'string' ? plan : ((await refusalOf(plan.watchTarget.details)) ?? plan)
  }
  try {
    const [refusal, plan] = await Promise.all([channels.enter(channel, signal), planning()])
    if (refusal) return cannotPostIn(language, refusal)
    if (typeof plan === 'string') return plan
    const { instruction } = plan.watchOptions
    const remark = hasModel ? instruction && words.instruction(instruction) : words.noModel
    const lines = remark && !provider.hasOneThread ? [...plan.lines, remark] : plan.lines
    const pollAt = provider.poller && new Date()
    return {
      ...plan,
      lines,
      watchTarget: { pollAt, ...plan.watchTarget, mode, provider: provider.id },
    }
  } catch (error) {
    if (signal.aborted) return words.tooSlow
    const why = providerErrorOf(error)
    return why === 'not-found'
      ? words.notFound(target.name)
      : words.unreadable(target.name, providerError[why])
  }
}
