import { calcPrice } from '@pydantic/genai-prices'
import { ModelFailure } from '../agents/models/failure.ts'
import { countToolCalls } from '../agents/probe.ts'
import { loadSkills } from '../agents/skills.ts'
import { loadSpecialists } from '../agents/specialists.ts'
import type { ModelConfig } from '../config.ts'
import { messages, type Setback } from '../i18n/messages.ts'
import type { Log } from '../log.ts'
import { unique } from '../text.ts'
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
const UNREACHED = 'See that the provider, or RISET_MODEL_URL, is up and can be reached'
const REMEDIES: Partial<Record<Setback, string>> = {
  'bad-key': 'Correct the provider’s key, or RISET_MODEL_KEY if RISET_MODEL_URL is set',
  'no-credit': 'Add credit to the account at the provider',
  refused: 'See that the name is right, that the key may use it, and that the model takes tools',
  silent: 'Raise RISET_MODEL_TIMEOUT_SECONDS, or choose a faster model',
}

export async function modelChecks(config: ModelConfig | undefined, log: Log): Promise<Check[]> {
  if (!config) return [skipped('Models', 'none is set, so Riset answers with quotes only')]
  const { checks, models } = await readDefinitions(config)
  const checksOf = (name: string): Check[] => [
    {
      name: `Model ${name}`,
      remedy: UNREACHED,
      patience: PATIENCE,
      run: (signal) => judgeModel(name, config, signal, log),
    },
    ...priceChecks(name),
  ]
  return [...checks, ...unique([...config.main, ...config.fast, ...models]).flatMap(checksOf)]
}

/** The team's own skills and specialists, and the models that those name. */
async function readDefinitions(
  config: ModelConfig,
): Promise<{ checks: Check[]; models: string[] }> {
  const name = 'Skills and specialists'
  if (config.skills.length + config.specialists.length === 0) return { checks: [], models: [] }
  try {
    await loadSkills(config.skills)
    const named = (await loadSpecialists(config)).flatMap(({ models = [] }) => models)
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
  const isMain = config.main.includes(name)
  const setting = isMain ? 'RISET_MODEL' : 'RISET_FAST_MODEL'
  try {
    const count = await countToolCalls({ name, setting }, config, signal, log)
    if (count === 0) {
      return failed(
        'it answered, but did not call the tool',
        'Choose a model that calls tools, or turn them on at its server',
      )
    }
    return isMain && count === 1
      ? warning(
          'it made one of two tool calls',
          `Prefer a model that makes several in one step for ${setting}`,
        )
      : ok('it called a tool')
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error
    const cause = error.cause ? ` (${causeOf(error.cause)})` : ''
    return failed(messages.en.setback[error.setback] + cause, REMEDIES[error.setback] ?? UNREACHED)
  }
}

function priceChecks(name: string): Check[] {
  const [providerId, ...model] = name.split('/')
  if (calcPrice({ input_tokens: 1 }, model.join('/'), { providerId })) return []
  const unpriced = warning(
    'it has no known price, so the limits in dollars do not hold it',
    'If it costs money, set RISET_WORKSPACE_TOKENS and the other token limits to suit',
  )
  return [settled(`Model ${name}`, unpriced)]
}
