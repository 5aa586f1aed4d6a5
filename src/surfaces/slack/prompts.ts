import { findLanguageOf } from '../../db/tables/runs.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { finalRefusal } from './api.ts'
import { channelKey } from './channels.ts'
import type { Intake } from './intake.ts'
import { LIMITS } from './limits.ts'
import { personOf } from './people.ts'
import { UNAVAILABLE } from './refusals.ts'

const INDONESIAN_ZONES = /^Asia\/(?:Jakarta|Pontianak|Makassar|Jayapura)$/

/** Offers someone who opens their conversation with Riset what would work there. */
export async function suggestPrompts(intake: Intake, user: string, channel: string): Promise<void> {
  const { api, admits, available, searchesWeb, log } = intake
  if (api.refusals.has('prompts') || !available.access.serves(channelKey(api, channel))) return
  if (!(await admits(user))) return
  const { title, quick, deep, check, list, usage, help } =
    messages[await languageOf(intake, user)].prompts
  // What a library holds is the team's own, so no question about it is sure of an answer.
  const research = searchesWeb(channel) ? [quick, ...(available.hasModel ? [deep] : [])] : []
  const prompts = [...research, check, help, list, usage].slice(0, LIMITS.prompts)
  try {
    // With a `thread_ts`, Slack would silently show an agent's prompts nowhere.
    await api.client.assistant.threads.setSuggestedPrompts({ channel_id: channel, title, prompts })
  } catch (error) {
    const code = finalRefusal(error)
    if (UNAVAILABLE.test(code)) api.refusals.add('prompts', code)
    else log.warn({ channel, code }, 'Slack refused the suggested prompts')
  }
}

/** Slack has no Indonesian locale, so a person who has asked nothing yet goes by their time zone. */
async function languageOf({ api, db }: Intake, user: string): Promise<Language> {
  const used = await findLanguageOf(db, user)
  return used ?? (INDONESIAN_ZONES.test((await personOf(api, user)).zone ?? '') ? 'id' : 'en')
}
