import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import type { LanguageModelV3 } from '@ai-sdk/provider'
import { getProviderConfig, ModelRouterLanguageModel } from '@mastra/core/llm'
import type { ModelConfig } from '../../config.ts'
import { SettingError } from '../../errors.ts'

export interface NamedModel {
  /** `provider/model`, as the operator wrote it. */
  name: string
  model: LanguageModelV3
}

/** A list of models, first choice first. Throws if one could not possibly be called. */
export function loadModels(names: string[], setting: string, config: ModelConfig): NamedModel[] {
  return names.map((name) => ({
    name,
    model: config.endpoint ? atEndpoint(name, config.endpoint) : routed(name, setting, config),
  }))
}

function splitName(name: string): { provider: string; modelId: string } {
  const slash = name.indexOf('/')
  return { provider: name.slice(0, slash), modelId: name.slice(slash + 1) }
}

/** Mastra can call such a URL too, but does not ask it for token counts. */
function atEndpoint(
  name: string,
  { url, key }: NonNullable<ModelConfig['endpoint']>,
): LanguageModelV3 {
  const { provider, modelId } = splitName(name)
  const settings = { name: provider, baseURL: url, apiKey: key, includeUsage: true }
  return createOpenAICompatible(settings).chatModel(modelId)
}

function routed(name: string, setting: string, config: ModelConfig): LanguageModelV3 {
  const { provider, modelId } = splitName(name)
  const known = getProviderConfig(provider)
  if (!known) {
    throw new SettingError(
      setting,
      `names the provider “${provider}”, which Mastra does not know`,
      'Correct the name, or set RISET_MODEL_URL to its OpenAI-compatible endpoint',
    )
  }
  const variables = [known.apiKeyEnvVar].flat()
  const apiKey = variables.map(config.providerKey).find(Boolean)
  if (!apiKey) {
    const remedy = `Set it to your ${known.name} key, or change ${setting}`
    throw new SettingError(variables.join(' or '), 'is missing', remedy)
  }
  // The router declares version 2 of the model interface but streams version 3's parts. Calls are
  // only passed through it, and it keeps its declared version, so Mastra treats it as it should.
  const router = new ModelRouterLanguageModel({ providerId: provider, modelId, apiKey })
  return router as unknown as LanguageModelV3
}
