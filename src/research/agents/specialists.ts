import { basename, extname } from 'node:path'
import { z } from 'zod'
import type { ModelConfig } from '../../config/config.ts'
import { type FeatureAgent, ROLES } from './contract.ts'
import type { AgentDefinition } from './define.ts'
import { loadEach, readDefinition } from './definition-files.ts'
import { loadModels, type NamedModel } from './models/catalog.ts'
import { periset } from './periset.ts'

/** A researcher that a team defined. It has the tools, the budget and the limits of `periset`. */
export interface Specialist {
  definition: AgentDefinition
  /** Undefined for the fast model. */
  models: NamedModel[] | undefined
  /** Undefined for every place. */
  places: string[] | undefined
}

const NAME = /^[a-z][a-z\d-]{0,39}$/

const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess(
    (given) => (typeof given === 'string' ? given.split(/\s*,\s*/) : given),
    z.array(item).min(1),
  )

/** `places` are the names that a specialist's sources may have. */
export function loadSpecialists(
  config: ModelConfig,
  places: string[],
  agents: FeatureAgent[] = [],
): Promise<Specialist[]> {
  const fields = z.strictObject({
    description: z.string().min(1),
    model: listOf(z.string().regex(/^[^/\s]+\/\S+$/, 'Give provider/model')).optional(),
    sources: listOf(z.string().toLowerCase().pipe(z.enum(places))).optional(),
  })
  const taken = new Set([...ROLES, ...agents.map(({ name }) => name)])
  return loadEach('RISET_SPECIALISTS', config.specialists, async (path) => {
    const name = basename(path, extname(path)).toLowerCase()
    if (extname(path).toLowerCase() !== '.md' || name === 'readme') return undefined
    if (!NAME.test(name)) throw new Error('its name may hold only letters, digits and hyphens')
    if (taken.has(name)) throw new Error(`there is already an agent named ${name}`)
    taken.add(name)

    const { description, instructions, model, sources } = await readDefinition(path, fields)
    const speciality = `Your name is ${name}, and this is your speciality:\n${instructions}`
    return {
      definition: {
        ...periset,
        name,
        description: `A specialist researcher, used like periset. ${description}`,
        instructions: `${periset.instructions}\n\n${speciality}`,
      },
      models: model && loadModels(model, 'its model', config, config.effort.fast),
      places: sources,
    }
  })
}
