import type { LanguageModelV3CallOptions as CallOptions } from '@ai-sdk/provider'
import { keepMastraOffline, type ModelConfig } from '../config.ts'
import type { Log } from '../log.ts'
import type { Meter } from './contract.ts'
import { loadModels } from './models/catalog.ts'
import { createMetering } from './models/metered.ts'

const TOOL = 'look_up'
const CITIES = ['Bandung', 'Medan']

/** The choice of tool is left open, as it is for the agents. */
const CALL: CallOptions = {
  prompt: [
    {
      role: 'user',
      content: [
        {
          type: 'text',
          text: `Call ${TOOL} twice in this one step: for ${CITIES.join(', and for ')}. Say nothing.`,
        },
      ],
    },
  ],
  tools: [
    {
      type: 'function',
      name: TOOL,
      description: 'Looks up one city.',
      inputSchema: {
        type: 'object',
        properties: { city: { type: 'string' } },
        required: ['city'],
        additionalProperties: false,
      },
    },
  ],
}

const nothing = async (): Promise<void> => undefined
const UNCOUNTED: Meter = {
  start: async () => ({ finish: nothing, cancel: nothing }),
  note: () => undefined,
}

/**
 * Asks a model for two calls of a tool, by the way that a run takes, and says how many it made.
 * Throws `SettingError` or `ModelFailure`.
 */
export async function countToolCalls(
  { name, setting }: { name: string; setting: string },
  config: ModelConfig,
  signal: AbortSignal,
  log: Log,
): Promise<number> {
  keepMastraOffline()
  const metering = createMetering(UNCOUNTED, config.timeoutMs, signal, log)
  let count = 0
  for (const model of loadModels([name], setting, config)) {
    const { stream } = await metering(model, { agent: 'doctor', role: 'periset' }).doStream(CALL)
    for await (const part of stream) {
      const isAsked = part.type === 'tool-call' && part.toolName === TOOL
      if (isAsked && CITIES.some((city) => part.input.includes(city))) count += 1
    }
  }
  return count
}
