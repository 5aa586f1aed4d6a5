import { type ZodType, z } from 'zod'
import { clip, oneLine } from '../../lib/text.ts'
import { inert } from '../../research/agents/prompt.ts'
import { isRecord, type JsonRecord } from './json.ts'

// A server's JSON Schema, cut down to the keywords that every provider takes. The server checks the rest.

const MAX_SCHEMA_CHARACTERS = 5000
const MAX_DEPTH = 8
/** References can multiply a small schema without end. */
const MAX_NODES = 2000
/** Each is tried in turn, until the schema fits. */
const CUTS = [
  { descriptions: 400, hasOptional: true },
  { descriptions: 100, hasOptional: true },
  { descriptions: 0, hasOptional: true },
  { descriptions: 100, hasOptional: false },
]
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']
const BOUNDS = ['minimum', 'maximum', 'minItems', 'maxItems']
/** One other name would have Anthropic refuse the whole call. */
const PROPERTY_NAME = /^[\w.-]{1,64}$/

/** A server's own words, as a model may be shown them. */
export function described(text: string, maxCharacters: number): string {
  return inert(clip(oneLine(text.slice(0, maxCharacters * 4)), maxCharacters))
}

/** Undefined if it cannot be offered. */
export function inputOf(schema: JsonRecord): ZodType | undefined {
  if (!requiredIn(schema).every((name) => PROPERTY_NAME.test(name))) return undefined
  for (const cut of CUTS) {
    const { properties = {}, required } = plainSchema(schema, cut)
    const plain: JsonRecord = { type: 'object', properties, required }
    if (JSON.stringify(plain).length <= MAX_SCHEMA_CHARACTERS) return z.fromJSONSchema(plain)
  }
  return undefined
}

/** The one string that a tool needs: the usual one, unless it requires another. */
export function onlyArgumentOf(schema: JsonRecord, usual: string): string | undefined {
  const [name = usual, ...others] = requiredIn(schema)
  const property = isRecord(schema.properties) ? schema.properties[name] : undefined
  const takesText = isRecord(property) && [property.type ?? 'string'].flat().includes('string')
  return others.length === 0 && takesText ? name : undefined
}

function requiredIn({ required }: JsonRecord): string[] {
  return Array.isArray(required) ? required.map(String) : []
}

function plainSchema(root: JsonRecord, cut: (typeof CUTS)[number]): JsonRecord {
  let nodes = 0

  function plain(given: unknown, depth: number): JsonRecord {
    nodes += 1
    if (!isRecord(given) || depth > MAX_DEPTH || nodes > MAX_NODES) return {}
    const { $ref, allOf, ...own } = given
    const base = typeof $ref === 'string' ? referredTo(root, $ref) : onlyOf(allOf)
    if (isRecord(base)) return plain({ ...base, ...own }, depth + 1)
    const inner = (one: unknown): JsonRecord => plain(one, depth + 1)
    const types = [own.type].flat().filter((one) => TYPES.includes(String(one)))
    const type = types.length > 1 ? types : (types[0] ?? (own.properties ? 'object' : undefined))
    const choices = own.anyOf ?? own.oneOf
    const values = [own.enum ?? own.const].flat().filter((one) => typeof one === 'string')
    const usual = own.default === undefined ? '' : `Default: ${JSON.stringify(own.default)}`
    const words = [own.description, usual].filter((one) => typeof one === 'string').join(' ')
    return {
      ...(type
        ? { type }
        : Array.isArray(choices) && choices.length > 0 && { anyOf: choices.map(inner) }),
      ...(values.length > 0 && { enum: values }),
      ...Object.fromEntries(
        BOUNDS.flatMap((key) => (typeof own[key] === 'number' ? [[key, own[key]]] : [])),
      ),
      ...(types.includes('array') && { items: inner(own.items) }),
      ...(isRecord(own.properties) && propertiesOf(own.properties, requiredIn(own), inner)),
      ...(cut.descriptions > 0 && words && { description: described(words, cut.descriptions) }),
    }
  }

  function propertiesOf(
    all: JsonRecord,
    required: string[],
    inner: (one: unknown) => JsonRecord,
  ): JsonRecord {
    const names = Object.keys(all).filter(
      (name) => required.includes(name) || (cut.hasOptional && PROPERTY_NAME.test(name)),
    )
    return {
      properties: Object.fromEntries(names.map((name) => [name, inner(all[name])])),
      required: names.filter((name) => required.includes(name)),
    }
  }

  return plain(root, 0)
}

function onlyOf(list: unknown): unknown {
  return Array.isArray(list) && list.length === 1 ? list[0] : undefined
}

/** Only within the schema itself. */
function referredTo(root: JsonRecord, reference: string): unknown {
  const [start, ...path] = reference.split('/')
  if (start !== '#') return undefined
  return path.reduce<unknown>((part, key) => (isRecord(part) ? part[key] : undefined), root)
}
