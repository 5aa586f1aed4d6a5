import { listSchedules } from '../../db/tables/schedules.ts'
import { inEachLanguage } from '../../i18n/messages.ts'
import { repeat } from '../../lib/closers.ts'
import type { Feature } from '../../threads/feature.ts'
import { comparison } from './comparison.ts'
import { type EveryNeeds, every } from './every.ts'
import { createFiring, type FiringNeeds } from './firing.ts'
import { onOccurrenceFinish } from './on-finish.ts'
import { proposeSchedule } from './propose.ts'

const TICK_MS = 1000

export const schedules: Feature<EveryNeeds & FiringNeeds> = {
  commands: [every],
  runKinds: { comparison: { ...comparison, onFinish: onOccurrenceFinish } },
  help: inEachLanguage(({ help }) => help.schedules),
  async outlastsStop({ db, thread }, words) {
    const all = await listSchedules(db, thread.channel)
    return all.some(({ pause }) => !pause) ? words.schedule.goesOn : undefined
  },
  propose: proposeSchedule,
  start: (needs, closers) =>
    repeat(createFiring(needs), TICK_MS, closers, (error) =>
      needs.log.error({ err: error }, 'schedules could not be read'),
    ),
}
