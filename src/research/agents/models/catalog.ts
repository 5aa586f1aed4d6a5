import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import type { LanguageModelV3CallOptions as CallOptions, LanguageModelV3 } from '@ai-sdk/provider'
import { getProviderConfig, ModelRouterLanguageModel } from '@mastra/core/llm'
import type { ModelConfig } from '../../../config/config.ts'
import { type Effort, splitModelName } from '../../../config/model-providers.ts'
import { SettingError } from '../../../lib/errors.ts'
import { unique } from '../../../lib/text.ts'
import { createTruncationCheck, type TruncationCheck } from './context.ts'
import type { ModelSettings } from './failure.ts'
import { acceptedHistory, withOneSystemMessage } from './history.ts'
import { forProvider, withOptions } from './provider-options.ts'

export interface NamedModel {
  /** `provider/model`, as the operator wrote it. */
  name: string
  model: LanguageModelV3
  /** Makes a call into one that this model's provider accepts. */
  prepare(call: CallOptions): CallOptions
  wasTruncated?: TruncationCheck
  settings: ModelSettings
  /** The model that takes over when this one fails, and whether the operator listed it for that. */
  fallback: { name: string; isListed: boolean } | undefined
}

/** The listed models, first choice first, and then `lastResort`. Throws if one cannot be called. */
export function loadModels(
  listed: string[],
  setting: string,
  config: ModelConfig,
  effort: Effort | undefined,
  lastResort: string[] = [],
): NamedModel[] {
  const names = unique([...listed, ...lastResort])
  const fallbacks = names.slice(1).map((name) => ({ name, isListed: listed.includes(name) }))
  return names.map((name, index) => ({
    name,
    fallback: fallbacks[index],
    settings: settingsOf(name, config),
    ...(config.endpoint
      ? atEndpoint(name, config.endpoint, effort)
      : routed(name, keyFor(name, setting, config), effort)),
  }))
}

export function settingsOf(name: string, config: ModelConfig): ModelSettings {
  const { endpoint, providerKey } = config
  const { provider } = splitModelName(name)
  const urlSetting = endpoint ? 'RISET_MODEL_URL' : `${provider.toUpperCase()}_BASE_URL`
  const url = endpoint?.url ?? providerKey(urlSetting)
  return {
    key: endpoint ? 'RISET_MODEL_KEY' : providerKeyOf(provider, config).variable,
    unversionedUrl: url && !/\/v\d/.test(url) ? urlSetting : undefined,
  }
}

/** With no key, `variable` names all that could hold one. */
function providerKeyOf(
  provider: string,
  { providerKey }: ModelConfig,
): { variable: string; key?: string } {
  const variables = [getProviderConfig(provider)?.apiKeyEnvVar ?? []].flat()
  const variable = variables.find(providerKey)
  return variable ? { variable, key: providerKey(variable) } : { variable: variables.join(' or ') }
}

type Connected = Omit<NamedModel, 'name' | 'fallback' | 'settings'>

/** Mastra can call such a URL too, but does not ask it for token counts. */
function atEndpoint(
  name: string,
  { url, key }: NonNullable<ModelConfig['endpoint']>,
  reasoningEffort: Effort | undefined,
): Connected {
  const { provider, modelId } = splitModelName(name)
  const settings = { name: provider, baseURL: url, apiKey: key, includeUsage: true }
  return {
    model: createOpenAICompatible(settings).chatModel(modelId),
    prepare(call) {
      const prompt = withOneSystemMessage(acceptedHistory(call.prompt))
      return withOptions(
        { ...withPlainSchemas(call), prompt },
        { openaiCompatible: { reasoningEffort } },
      )
    },
    wasTruncated: createTruncationCheck(url, modelId),
  }
}

function routed(name: string, apiKey: string, effort: Effort | undefined): Connected {
  const { provider, modelId } = splitModelName(name)
  const router = new ModelRouterLanguageModel({ providerId: provider, modelId, apiKey })
  return {
    // The router declares version 2 of the model interface but streams version 3's parts. Calls are
    // only passed through it, and it keeps its declared version, so Mastra treats it as it should.
    model: router as unknown as LanguageModelV3,
    prepare: (call) =>
      forProvider(name, effort, {
        ...withPlainSchemas(call),
        prompt: acceptedHistory(call.prompt),
      }),
  }
}

/** Each schema names its dialect, which costs tokens and tells a model nothing. */
function withPlainSchemas(call: CallOptions): CallOptions {
  const tools = call.tools?.map((tool) =>
    tool.type === 'function'
      ? { ...tool, inputSchema: { ...tool.inputSchema, $schema: undefined } }
      : tool,
  )
  return { ...call, tools }
}

function keyFor(name: string, setting: string, config: ModelConfig): string {
  const { provider } = splitModelName(name)
  const known = getProviderConfig(provider)
  if (!known) {
    throw new SettingError(
      setting,
      `names the provider “${provider}”, which Mastra does not know`,
      'Correct the name, or set RISET_MODEL_URL to its OpenAI-compatible endpoint',
    )
  }
  const { key, variable } = providerKeyOf(provider, config)
  if (key) return key
  const remedy = `Set it to your ${known.name} key, or change ${setting}`
  throw new SettingError(variable, 'is missing', remedy)
}
