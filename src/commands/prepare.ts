import { randomUUID } from 'node:crypto'
import { newGoal } from '../evidence/goal.ts'
import { type Request, requestOf } from '../evidence/request.ts'
import { messages } from '../i18n/messages.ts'
import { admin } from './admin/admin.ts'
import type { Asker, Deed, Services } from './errand.ts'
import type { Command } from './grammar.ts'
import { proposeSchedule } from './scheduling/propose.ts'

/** A command with nothing left to ask of the outside, so that a transaction can carry it out. */
export type Ready = Exclude<Command, { type: 'errand' }> | { type: 'deed'; deed: Deed }

/** `asker.language` holds unless the keyword is Indonesian, since Indonesians say "watch" too. */
export async function prepare(services: Services, command: Command, asker: Asker): Promise<Ready> {
  const isAdminCommand = command.type === 'errand' && command.errand === admin
  if (!services.access.serves(asker.channel) && !isAdminCommand) {
    return { type: 'refusal', text: messages[asker.language].admin.notHere }
  }
  if (command.type === 'report' && command.request.kind === 'goal') {
    return prepareGoal(services, command.request, asker)
  }
  const proposal =
    command.type === 'report' && !command.isExplicit && proposeSchedule(command.request)
  if (proposal) return { type: 'deed', deed: async () => proposal }
  if (command.type !== 'errand') return command
  const language = command.language === 'id' ? 'id' : asker.language
  const prepared = await command.errand.prepare(services, { ...asker, language }, command.argument)
  return { type: 'deed', deed: typeof prepared === 'function' ? prepared : async () => prepared }
}

function prepareGoal(
  { hasModel, goalRounds: maxRounds }: Services,
  { topic: objective, language }: Request,
  { author }: Asker,
): Ready {
  if (!hasModel) return { type: 'refusal', text: messages[language].goal.needsModel }
  const goal = newGoal({ id: randomUUID(), objective, language, author, maxRounds })
  return { type: 'report', request: requestOf(goal), isExplicit: true }
}
