import { z } from 'zod'
import type { ModelConfig, ProviderApis } from '../../config/config.ts'
import type { McpServerConfig } from '../../config/mcp.ts'
import { splitModelName } from '../../config/model-providers.ts'
import { NO_TOKENS, priceOf } from '../../config/prices.ts'
import { placesOf } from '../../connectors/registry.ts'
import { messages } from '../../i18n/messages.ts'
import type { Log } from '../../lib/log.ts'
import { isoDay, unique } from '../../lib/text.ts'
import { agentsOf } from '../../plugins.ts'
import { settingsOf } from '../../research/agents/models/catalog.ts'
import {
  MORE_CONTEXT,
  ModelFailure,
  remedyFor,
  UNREACHED,
} from '../../research/agents/models/failure.ts'
import { isListedAsDeprecated, LONG_PROMPT_TOKENS, openProbe } from '../../research/agents/probe.ts'
import { loadSkills } from '../../research/agents/skills.ts'
import { loadSpecialists } from '../../research/agents/specialists.ts'
import {
  type Check,
  causeOf,
  failed,
  failureOf,
  ok,
  type Result,
  settled,
  skipped,
  warning,
} from './check.ts'

/** A local server may have to load the model first. */
const PATIENCE = 4
const NOTICE_MS = 180 * 24 * 3600 * 1000
const NO_ANSWER = 'the model’s own check must pass first'
const REPLACE = 'Name its successor in RISET_MODEL or RISET_FAST_MODEL'

/** OpenAI gives a day under the first name, and Anthropic a time under the second. */
const ModelList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      shutdown_date: z.string().nullish(),
      retires_at: z.string().nullish(),
    }),
  ),
})

export async function modelChecks(
  config: ModelConfig | undefined,
  log: Log,
  servers: McpServerConfig[],
): Promise<Check[]> {
  if (!config) return [skipped('Models', 'none is set, so Riset answers with quotes only')]
  const { checks, models } = await readDefinitions(config, servers)
  const checksOf = (name: string): Check[] => [
    {
      name: `Model ${name}`,
      remedy: UNREACHED,
      patience: PATIENCE,
      run: (signal) => judgeModel(name, config, signal, log),
    },
    ...(config.endpoint ? [contextCheck(name, config, log)] : []),
    {
      name: `Retirement of ${name}`,
      remedy: UNREACHED,
      run: (signal) => judgeRetirement(name, config.endpoint ? {} : config.apis, signal),
    },
    ...priceChecks(name),
  ]
  return [...checks, ...unique([...config.main, ...config.fast, ...models]).flatMap(checksOf)]
}

/** The team's own skills and specialists, and the models that those name. */
async function readDefinitions(
  config: ModelConfig,
  servers: McpServerConfig[],
): Promise<{ checks: Check[]; models: string[] }> {
  const name = 'Skills and specialists'
  if (config.skills.length + config.specialists.length === 0) return { checks: [], models: [] }
  try {
    await loadSkills(config.skills)
    const { PLUGINS } = await import('../../app.ts')
    const specialists = await loadSpecialists(config, placesOf(PLUGINS, servers), agentsOf(PLUGINS))
    const named = specialists.flatMap(({ models = [] }) => models)
    return { checks: [settled(name, ok('all can be read'))], models: named.map((one) => one.name) }
  } catch (error) {
    const failure = failureOf(error, 'Correct RISET_SKILLS or RISET_SPECIALISTS')
    return { checks: [settled(name, failure)], models: [] }
  }
}

async function judgeModel(
  name: string,
  config: ModelConfig,
  signal: AbortSignal,
  log: Log,
): Promise<Result> {
  try {
    const count = await openProbe(name, config, signal, log).countToolCalls()
    if (count === 0) {
      return failed(
        'it answered, but did not call the tool',
        'Choose a model that calls tools, or turn them on at its server',
      )
    }
    return ok(count === 1 ? 'it calls one tool at a time, which is slower' : 'it called a tool')
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error
    const { runError, cause } = error
    const detail = messages.en.runError[runError] + (cause ? ` (${causeOf(cause)})` : '')
    const remedy = remedyFor(error, settingsOf(name, config)) ?? UNREACHED
    const isReplaced = config.fast.includes(name) && !config.main.includes(name)
    return isReplaced && runError === 'no-such-model'
      ? warning(`${detail}, so ${config.main[0]} does its work`, remedy)
      : failed(detail, remedy)
  }
}

/** Only for a server of one's own. Every provider's models have room enough. */
function contextCheck(name: string, config: ModelConfig, log: Log): Check {
  const size = `${LONG_PROMPT_TOKENS.toLocaleString('en')} tokens`
  return {
    name: `Context of ${name}`,
    remedy: 'Try again once the model is loaded. Runs send prompts as long, so it must read them',
    patience: 3 * PATIENCE,
    async run(signal) {
      const probe = openProbe(name, config, signal, log)
      try {
        // The short prompt also shows whether the server's counts of tokens mean anything.
        if ((await probe.countToolCalls()) === 0) return { state: 'skipped', detail: NO_ANSWER }
        return (await probe.readsLongPrompt())
          ? ok(`it read a prompt of ${size}`)
          : warning(
              `it lost the start of a prompt of ${size}, so it may be too small`,
              MORE_CONTEXT,
            )
      } catch (error) {
        if (!(error instanceof ModelFailure)) throw error
        return error.runError === 'context-too-small'
          ? failed(`it is too small for a prompt of ${size}`, MORE_CONTEXT)
          : { state: 'skipped', detail: NO_ANSWER }
      }
    },
  }
}

async function judgeRetirement(
  name: string,
  apis: ProviderApis,
  signal: AbortSignal,
): Promise<Result> {
  const day = await retirementOf(name, apis, signal)
  if (!day && isListedAsDeprecated(name)) {
    return warning('it is deprecated, so it is retired or soon will be', REPLACE)
  }
  if (day === undefined) return { state: 'skipped', detail: 'its provider tells nothing of it' }
  if (day === null) return ok('its provider has set no date')
  if (day <= isoDay(new Date())) return warning(`it was retired on ${day}`, REPLACE)
  const isSoon = Date.parse(day) - Date.now() < NOTICE_MS
  return isSoon ? warning(`it will be retired on ${day}`, REPLACE) : ok(`not until ${day}`)
}

/** Null when the provider has set no day, and undefined when it does not say, as a gateway may not. */
async function retirementOf(
  name: string,
  apis: ProviderApis,
  signal: AbortSignal,
): Promise<string | null | undefined> {
  const { provider, modelId } = splitModelName(name)
  const api = provider === 'openai' || provider === 'anthropic' ? apis[provider] : undefined
  if (!api) return undefined
  const url = `${api.url}/models${provider === 'anthropic' ? '?limit=1000' : ''}`
  const list = await fetch(url, { headers: api.headers, redirect: 'error', signal })
    .then((response) => response.json())
    .catch(() => undefined)
  // Anthropic lists a model under its name with a date, and not under the alias without one.
  const model = ModelList.safeParse(list).data?.data.find(({ id }) =>
    [id, id.replace(/-\d{8}$/, '')].includes(modelId),
  )
  return model && ((model.shutdown_date ?? model.retires_at)?.slice(0, 10) ?? null)
}

function priceChecks(name: string): Check[] {
  if (priceOf(name, NO_TOKENS) !== null) return []
  const unpriced = warning(
    'it has no known price, so the limits in dollars do not hold it',
    'If it costs money, set RISET_WORKSPACE_TOKENS and the other token limits to suit',
  )
  return [settled(`Model ${name}`, unpriced)]
}
