import {
  arithmetic,
  chosen,
  computed,
  either,
  FLAG,
  type Flow,
  faultOf,
  invented,
  LABEL,
  NOTHING,
} from './flow.ts'
import { roleOf } from './functions.ts'
import { type Operation, QueryError, type SqlColumn } from './result.ts'
import type { Expression } from './tree.ts'

// What each kind of function makes of its arguments.

/** The rows that an aggregate goes over. */
export interface Group {
  /** Set if the query itself decides how many there are. */
  invented?: string
  /** Whether they are grouped by the column of this name. */
  isBy(name: string): boolean
}

const OPERATIONS: Record<string, Operation | undefined> = {
  sum: 'sum',
  fsum: 'sum',
  avg: 'avg',
  mean: 'avg',
  median: 'median',
  min: 'min',
  max: 'max',
}

export function flowOfCall(
  call: Expression,
  flowOf: (one: Expression) => Flow,
  group: Group,
): Flow {
  const name = call.function_name?.toLowerCase() ?? ''
  if (call.arguments?.some((one) => one.name)) return invented('a named argument')
  const given = call.arguments?.map(({ expression }) => expression) ?? []
  // In `percentile_cont(0.5) within group (order by x)`, the subject is what is ordered.
  const ordered = /^(?:quantile|mode)/.test(name) ? (call.order_bys?.orders ?? []) : []
  const inputs = [...ordered.map(({ expression }) => expression), ...given]
  const flows = inputs.map(flowOf)
  const [first = NOTHING, second = NOTHING, third = NOTHING] = flows
  const operation = OPERATIONS[name]
  /** A text with no letter or digit of its own only changes the form. */
  const ownText = (at: number): Flow[] => {
    const text = inputs[at]?.literal?.text?.replace(/%-?\p{L}|\\\d/gu, '')
    return text !== undefined && !/[\p{L}\p{N}]/u.test(text) ? [] : flows.slice(at, at + 1)
  }

  switch (roleOf(name)) {
    case 'arithmetic':
      if (flows.length === 1) return first.kind === 'constant' ? computed(flows) : first
      return arithmetic(
        name,
        [first, second],
        inputs.map((one) => JSON.stringify(one)),
      )
    case 'combine':
      return { ...combined(first, group), operation }
    case 'pick':
      refuseIfUntyped(first.column)
      if (operation) refuseIfMixed(first, group)
      return { ...first, operation: operation ?? first.operation, terms: undefined }
    case 'keep':
      return first.kind === 'constant' ? computed([first]) : first
    case 'shift':
      return chosen([first, third])
    case 'choose':
      return chosen(flows)
    case 'if':
      return chosen([second, third])
    case 'count':
      if (group.invented) return invented(group.invented)
      return {
        ...NOTHING,
        kind: 'data',
        measure: {},
        ...(/^count/.test(name) && { operation: 'count' }),
      }
    case 'compute':
      return computed(flows)
    case 'between':
      return computed(flows.slice(1))
    case 'part':
      return named([first])
    case 'datePart':
      return named([second])
    case 'replace':
      return named([first, ...ownText(2)])
    case 'format':
      return named([first, ...ownText(1)])
    case 'write':
      return named([...flows, LABEL])
    case 'build':
      return named([first, ...flows.slice(1).filter(({ kind }) => kind !== 'constant'), LABEL])
    default:
      return FLAG
  }
}

/** As text, 900 would come after 1.250, and January after December. */
export function refuseIfUntyped(column: SqlColumn | undefined): void {
  if (column?.problem) throw new QueryError(problemText(column))
}

export function problemText({ name, problem = '' }: SqlColumn): string {
  return `The column ${name} is text, because ${problem.replace('COLUMN', name)}.`
}

function refuseIfMixed({ mixed, unitsIn }: Flow, group: Group): void {
  if (mixed && !unitsIn?.some(group.isBy)) throw new QueryError(mixed)
}

function combined(flow: Flow, group: Group): Flow {
  refuseIfUntyped(flow.column)
  refuseIfMixed(flow, group)
  const isCount = flow.kind === 'flag' || flow.value === 1
  if (!isCount)
    return faultOf(flow)
      ? computed([flow])
      : { ...flow, measure: flow.measure ?? {}, terms: undefined }
  if (group.invented) return invented(group.invented)
  return { ...NOTHING, kind: 'data', measure: {}, factor: flow.factor }
}

/** Text or a date made from these. */
function named(flows: Flow[]): Flow {
  const flow = either(flows)
  if (flow.kind === 'constant') return computed([flow])
  return { ...flow, measure: undefined, ratio: undefined, factor: 1, column: undefined }
}
