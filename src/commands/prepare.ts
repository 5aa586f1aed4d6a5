import type { Asker, Deed, Services } from './errand.ts'
import type { Command } from './grammar.ts'

/** A command with nothing left to ask of the outside, so that a transaction can carry it out. */
export type Ready = Exclude<Command, { type: 'errand' }> | { type: 'deed'; deed: Deed }

/** `asker.language` is the one in use there. Indonesians say "watch" too, so that word changes none. */
export async function prepare(services: Services, command: Command, asker: Asker): Promise<Ready> {
  if (command.type !== 'errand') return command
  const language = command.language === 'id' ? 'id' : asker.language
  const prepared = await command.errand.prepare(services, { ...asker, language }, command.argument)
  return { type: 'deed', deed: typeof prepared === 'function' ? prepared : async () => prepared }
}
