import { roleOf } from './functions.ts'
import { QueryError } from './result.ts'
import type { Cte, Expression, QueryNode, TableRef } from './tree.ts'

// Goes through every part of a parse tree, and refuses what reaches beyond the tables.

/** One place where a query names a table. */
export interface Read {
  table: string
  /** Whether it is named as `<table>_all`. */
  hasTotals: boolean
  ref: TableRef
  /** The SELECT in whose FROM it stands. */
  select: QueryNode | undefined
  /** Whether it only helps to choose another table's rows. */
  isInCondition: boolean
  /** The WITH queries that can be named there. */
  ctes: Cte[]
}

interface Place extends Pick<Read, 'select' | 'isInCondition' | 'ctes'> {
  /** Those that are being defined, in their own recursive parts. */
  recursive: string[]
}

type Part = Partial<Expression & QueryNode & TableRef> & { cte_name?: string; sample?: unknown }

const MAX_NAMES_LISTED = 40
const FROM_TYPES = ['BASE_TABLE', 'SUBQUERY', 'JOIN', 'EMPTY', 'EXPRESSION_LIST', 'PIVOT']
const NODE_TYPES = ['SELECT_NODE', 'SET_OPERATION_NODE', 'RECURSIVE_CTE_NODE']
const CONDITIONS = ['where_clause', 'having', 'qualify', 'condition']
/** These are functions, though they are parsed as columns. */
const OF_THE_SESSION =
  /^(?:current_(?:date|time|timestamp|user|role|catalog|schema)|localtime(?:stamp)?|session_user)$/i
export const ONLY_SELECT =
  'A query is one SELECT statement. Nothing else can be run, nor a PIVOT without its IN list.'
const SAME_EACH_TIME = 'A query reads only its tables, and must give the same answer each time'

export function readsIn(root: QueryNode, names: string[]): Read[] {
  const reads: Read[] = []

  function read(ref: TableRef, { recursive, ...place }: Place): void {
    const path = ref.qualified_name?.path ?? []
    const name = folded(path.join('.'))
    const own = [...recursive, ...place.ctes.map(({ key }) => key)]
    if (path.length === 1 && own.some((key) => folded(key) === name)) return
    const table = names.includes(name) ? name : name.replace(/_all$/, '')
    if (!names.includes(table)) throw new QueryError(unknownTable(path.join('.'), names))
    reads.push({ table, hasTotals: table !== name, ref, ...place })
  }

  function visit(value: unknown, outer: Place): void {
    if (typeof value !== 'object' || value === null) return
    const part: Part = value
    check(part)
    if (part.type === 'BASE_TABLE') read(part as TableRef, outer)
    const place = { ...outer, ...(part.type === 'SELECT_NODE' && { select: part as QueryNode }) }
    for (const cte of part.cte_map?.map ?? []) {
      visit(cte.value, place)
      place.ctes = [...place.ctes, cte]
    }
    for (const [key, child] of Object.entries(part)) {
      if (key === 'cte_map') continue
      const own = key === 'right' && part.cte_name ? [part.cte_name] : []
      const isInCondition = place.isInCondition || CONDITIONS.includes(key)
      visit(child, { ...place, isInCondition, recursive: [...place.recursive, ...own] })
    }
  }

  visit(root, { ctes: [], recursive: [], select: undefined, isInCondition: false })
  return reads
}

/** DuckDB ignores the case of ASCII letters only. To JavaScript, the Kelvin sign is a K too. */
export function folded(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase())
}

function check(part: Part): void {
  const { from_table, left, right, source, function_name: name, column_names: path } = part
  // A WITH may hold an INSERT or a DELETE.
  if (
    typeof part.type === 'string' &&
    part.type.endsWith('_NODE') &&
    !NODE_TYPES.includes(part.type)
  )
    throw new QueryError(ONLY_SELECT)
  if (from_table?.type === 'SHOW_REF')
    throw new QueryError(
      'DESCRIBE, SHOW and SUMMARIZE cannot be run. Leave the SQL out to see the tables and their columns.',
    )
  const refs = [from_table, source, ...(part.type === 'JOIN' ? [left, right] : [])]
  if (refs.some((ref) => ref && !FROM_TYPES.includes(ref.type)))
    throw new QueryError(
      'FROM takes only the documents’ tables and subqueries. No table function, file or address can be read.',
    )
  if (part.sample) throw new QueryError(`Sampling is not allowed. ${SAME_EACH_TIME}.`)
  if (part.class === 'PARAMETER') throw new QueryError('A query takes no parameters.')
  if (name && !roleOf(name))
    throw new QueryError(
      `The function ${name} is not available. ${SAME_EACH_TIME}. The usual aggregate, window, text and date functions work.`,
    )
  // `x.lower()` is a call whose first argument is not among its arguments.
  if (name && (part.qualified_name?.path ?? []).slice(0, -1).some((one) => one !== 'main'))
    throw new QueryError(`Write ${name}(…) with nothing before its name.`)
  if (path?.length === 1 && OF_THE_SESSION.test(path[0] ?? ''))
    throw new QueryError(`${path[0]} is not available. ${SAME_EACH_TIME}: write the value out.`)
}

/** In a long list, those that begin as the name does come first. */
function unknownTable(name: string, names: string[]): string {
  if (names.length === 0) return `There is no table called ${name}: the documents have no tables.`
  const likeness = (other: string): number =>
    [...`${name.toLowerCase()}\n`].findIndex((letter, at) => other[at] !== letter)
  const nearest = names.toSorted((one, other) => likeness(other) - likeness(one))
  const more =
    names.length > MAX_NAMES_LISTED ? `, and ${names.length - MAX_NAMES_LISTED} more` : ''
  return `There is no table called ${name}. The tables are: ${nearest.slice(0, MAX_NAMES_LISTED).join(', ')}${more}.`
}
