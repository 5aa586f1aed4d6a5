import { updateTarget, type WatchTarget } from '../../db/tables/watch-targets.ts'
import type { Watch } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import type { Poller } from '../../providers/provider.ts'
import type { ProviderError } from '../../report/event.ts'
import type { Inbox } from '../../threads/inbox.ts'
import { warn } from './event-context.ts'

export interface FailedPoll {
  poller: Poller
  /** As it was before the poll. */
  watchTarget: WatchTarget
  watches: Watch[]
  providerError: ProviderError
  pollAt: Date
}

/** People take a quiet channel for a green one, so an error that will not pass is announced, once. */
export function saveProviderError(inbox: Inbox, failed: FailedPoll): Promise<void> {
  const { poller, watchTarget, watches, providerError, pollAt } = failed
  const { key, details, providerErrors, polledAt } = watchTarget
  const isDue = (cause: ProviderError, polls: number): boolean =>
    polls >= poller.patienceWith(cause, polledAt !== null)
  const wasTold =
    providerErrors.isTold ?? (providerErrors.all !== undefined && isDue(providerErrors.all, 1))
  const failedPolls = (providerErrors.failedPolls ?? 0) + 1
  const isTold = wasTold || isDue(providerError, failedPolls)
  return inbox.takeTogether(async (db, take) => {
    await updateTarget(db, key, {
      providerErrors: { all: providerError, failedPolls, isTold },
      pollAt,
    })
    // A member may simply have been deleted. What is wrong with all of them is told by their parent.
    const named = watches.filter(({ parentId }) => !parentId)
    const byChannel = new Map(named.map((watch) => [watch.channel, watch]))
    for (const watch of isTold && !wasTold ? byChannel.values() : []) {
      const words = messages[watch.language]
      const why = words.providerError[providerError]
      const name = details.isPrivate ? watchTarget.provider : details.name
      const text = poller.warning?.(why, details, words) ?? words.feed.broken(name, why)
      await warn(take, watch, text)
    }
  })
}
