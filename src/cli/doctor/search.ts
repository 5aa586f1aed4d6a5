import type { SearchConfig } from '../../config/config.ts'
import { choosePublishers, PUBLISHER_IDS } from '../../connectors/statistics/registry.ts'
import { OutageError } from '../../connectors/web/back-ends/back-end.ts'
import { BACK_END_NAMES, chooseBackEnds } from '../../connectors/web/back-ends/registry.ts'
import { isContact, REQUESTS_A_MINUTE } from '../../connectors/web/back-ends/wikipedia.ts'
import { unique } from '../../lib/text.ts'
import { ANYWHERE } from '../../report/scope.ts'
import type { Outage } from '../../report/source.ts'
import { type Check, causeOf, failed, ok, type Result, settled, skipped, warning } from './check.ts'

const QUESTION = { text: 'Indonesia', language: 'en', scope: ANYWHERE, isTrial: true } as const

const REMEDIES: Partial<Record<Outage, string>> = {
  'bad-key': 'Copy the key again from the service’s dashboard',
  'quota-spent': 'Raise the plan’s quota, or take it out of RISET_SEARCH until that resets',
  'rate-limited': 'Try again in a minute. If it lasts, raise the service’s limit',
}

export function searchChecks(config: SearchConfig): Check[] {
  const chosen = config.backEnds ?? [
    ...chooseBackEnds(config).map(({ name }) => name.toLowerCase()),
    ...choosePublishers(config).map(({ id }) => id),
  ]
  const whyNot = config.backEnds ? 'RISET_SEARCH does not name it' : 'it is not set up'
  const checks: Check[] = unique([...chosen, ...BACK_END_NAMES, ...PUBLISHER_IDS]).map((name) =>
    chosen.includes(name)
      ? {
          name: `Search, ${name}`,
          remedy: 'See that its URL is right and can be reached, or leave it out of RISET_SEARCH',
          run: (signal) => judgeBackEnd({ ...config, backEnds: [name] }, signal),
        }
      : skipped(`Search, ${name}`, whyNot),
  )
  if (!chosen.includes('wikipedia')) return checks
  return [...checks, settled('Contact', judgeContact(config.contact))]
}

function judgeContact(contact: string | undefined): Result {
  const { withContact, without } = REQUESTS_A_MINUTE
  if (isContact(contact)) return ok(`Wikipedia allows ${withContact} requests a minute`)
  const fault = contact ? 'holds no e-mail address or URL' : 'is not set'
  return warning(
    `RISET_CONTACT ${fault}, so Wikipedia allows ${without} requests a minute, not ${withContact}: ` +
      'reports are slower and read fewer articles',
    'Set RISET_CONTACT to your e-mail address or URL, which is sent to the sites that Riset reads',
  )
}

async function judgeBackEnd(config: SearchConfig, signal: AbortSignal): Promise<Result> {
  try {
    const [publisher] = choosePublishers(config)
    if (publisher) {
      await publisher.check(signal)
      return ok('it answers for official statistics')
    }
    const [backEnd] = chooseBackEnds(config)
    const hits = (await backEnd?.find({ ...QUESTION, signal })) ?? []
    return hits.length > 0
      ? ok(`it has results for “${QUESTION.text}”`)
      : warning(`it has no results for “${QUESTION.text}”`, 'Try that search on the service itself')
  } catch (error) {
    const remedy = error instanceof OutageError && REMEDIES[error.outage]
    if (!remedy) throw error
    return failed(causeOf(error), remedy)
  }
}
