import { inEachLanguage } from '../../i18n/messages.ts'
import type { Feature } from '../../threads/feature.ts'
import { forgetNote, memory, remember } from './notes.ts'

export const notes: Feature = {
  commands: [remember, memory, forgetNote],
  help: inEachLanguage(({ help }) => help.notes),
}
