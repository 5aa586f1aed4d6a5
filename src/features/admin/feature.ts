import { inEachLanguage } from '../../i18n/messages.ts'
import type { Access } from '../../threads/access.ts'
import type { Feature } from '../../threads/feature.ts'
import { type AdminNeeds, admin } from './admin.ts'
import { changes } from './changes.ts'
import { usage } from './usage.ts'

export const administration: Feature<AdminNeeds & { access: Access }> = {
  commands: [usage, changes, admin],
  help: inEachLanguage((words) => words.admin.help),
}
