import { inEachLanguage } from '../../i18n/messages.ts'
import type { Feature } from '../../threads/feature.ts'
import { type CheckNeeds, createChecker } from './check.ts'
import { type KeepNeeds, keep } from './keep.ts'
import { update } from './update.ts'

const CHECKS_AT_ONCE = 2

export const corrections: Feature<KeepNeeds & CheckNeeds> = {
  commands: [keep, update],
  help: inEachLanguage(({ corrections }) => corrections.help),
  start: (needs) => needs.checks.work(CHECKS_AT_ONCE, createChecker(needs), needs.isPaused),
}
