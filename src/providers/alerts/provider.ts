import type { Db } from '../../db/schema.ts'
import { tallyOngoing } from '../../db/tables/subjects.ts'
import { messages } from '../../i18n/messages.ts'
import { hookIn, planHook } from '../hook.ts'
import type {
  Plan,
  PlanContext,
  ProviderParts,
  ProviderPlugin,
  SignalProvider,
} from '../provider.ts'
import { filterLines, parseOptions, writeOptions } from './filters.ts'
import { investigationRuns } from './investigation.ts'
import { alertEvidence } from './investigation-evidence.ts'
import type { Alert } from './payloads.ts'
import { isCritical, reactTo } from './reactions.ts'
import { ALERTS, alertsWebhook } from './webhook.ts'
import { describe, overviewOf } from './wording.ts'

/** Four flapping alerts and a summary card then stay within Slack's 50 edits a minute. */
const EDIT_DELAY_SECONDS = 10

/** Alerts from monitoring systems, and from any script. */
export const alertsProvider: ProviderPlugin = { open, feature: investigationRuns }

function open({ db, record }: ProviderParts): SignalProvider<Alert> {
  return {
    id: ALERTS,
    parseTarget: (text) => hookIn(ALERTS, text),
    parseOptions,
    writeOptions,
    plan: ({ name }, context) => plan(db, name, context),
    webhooks: { '/webhooks/alerts/*': alertsWebhook(db, record) },
    editDelaySeconds: EDIT_DELAY_SECONDS,
    isUrgent: isCritical,
    react: (situation) => reactTo(db, situation),
    describe,
    overview: async ({ id }, language) => overviewOf(await tallyOngoing(db, id), language),
    nameOfCount: ({ change }, language) => messages[language].alerts.counted[change],
    evidence: (context, channelRecord) => alertEvidence(db, context, channelRecord),
  }
}

async function plan(
  db: Db,
  name: string,
  { channel, language, watchOptions, baseUrl }: PlanContext,
): Promise<Plan | string> {
  const words = messages[language]
  if (!baseUrl) return words.alerts.noServer
  const hook = await planHook(db, ALERTS, { name, channel, baseUrl })
  const promise = [words.alerts.promise, ...filterLines(watchOptions, words)]
  const access = hook.credentials ? words.alerts.credentials : words.watch.sameSecret
  const lines = [words.watch.willPost(name), `• ${promise.join('; ')}`, access]
  return { ...hook, watchOptions, lines }
}
