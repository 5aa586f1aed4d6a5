import { inEachLanguage } from '../../i18n/messages.ts'
import type { Feature } from '../../threads/feature.ts'
import type { Queue } from '../../threads/queue.ts'
import { activity } from './commands/activity.ts'
import type { WatchNeeds } from './commands/plan.ts'
import { unwatch } from './commands/unwatch.ts'
import { watch } from './commands/watch.ts'
import { createDispatcher } from './dispatch.ts'
import { note } from './note-run.ts'
import type { Parts as PollNeeds } from './poll.ts'
import { startPolling } from './polling.ts'
import { createWatched } from './watched.ts'

interface Needs extends WatchNeeds, PollNeeds {
  events: Queue
  isPaused(): boolean
}

const TARGETS_AT_ONCE = 10

export const watches: Feature<Needs> = {
  commands: [watch, unwatch, activity],
  runKinds: { note },
  help: inEachLanguage(({ help }) => help.watching),
  openWatched: createWatched,
  start(needs, closers) {
    needs.events.work(TARGETS_AT_ONCE, createDispatcher(needs), needs.isPaused)
    return startPolling(needs, closers)
  },
}
