import { inEachLanguage } from '../../i18n/messages.ts'
import type { Feature } from '../../threads/feature.ts'
import type { Queue } from '../../threads/queue.ts'
import { activity } from './commands/activity.ts'
import { forgetMyGitHub, myGitHub } from './commands/github-login.ts'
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
  commands: [watch, unwatch, activity, myGitHub, forgetMyGitHub],
  runKinds: { note },
  help: inEachLanguage(({ help, login }) => `${help.watching}\n${login.help}`),
  openWatched: createWatched,
  start(needs, closers) {
    needs.events.work(TARGETS_AT_ONCE, createDispatcher(needs), needs.isPaused)
    return startPolling(needs, closers)
  },
}
