import { unique } from '../../lib/text.ts'
import type { QueryTerms } from '../../report/query.ts'
import { yearsIn } from '../../report/tables/period.ts'
import { flowOfCall, type Group, refuseIfUntyped } from './calls.ts'
import {
  ANY_TABLE,
  chosen,
  computed,
  either,
  FLAG,
  type Flow,
  invented,
  LABEL,
  NOTHING,
} from './flow.ts'
import { roleOf } from './functions.ts'
import { folded } from './guard.ts'
import { QueryError, type SqlColumn } from './result.ts'
import { type Expression, expressionsIn, type QueryNode, type TableRef } from './tree.ts'

// Follows each column of a result back through the parse tree, to the tables' columns and to the
// query's own literals. What it cannot follow counts as invented.

export interface Field {
  /** `*` stands for columns that are not known. */
  name: string
  table?: string
  flow: Flow
  isAlias?: boolean
  /** Whether it is the second of a USING's two columns, which `*` lists once. */
  isTwin?: boolean
}

export interface Traced {
  fields: Field[]
  /** The tables' columns that it names or selects. */
  used: Set<SqlColumn>
  /** Whether it adds up or averages anything. */
  isCombining: boolean
  terms: QueryTerms
}

interface Relation {
  fields: Field[]
  /** Whose rows it has: the tables', a single one, or as many as the query wrote. */
  rows: 'data' | 'one' | 'made'
}

interface Scope {
  ctes: Map<string, Relation>
  /** The nearest first. */
  levels: Field[][]
  group: Group
}

const UNKNOWN = invented('an expression that cannot be followed back to the tables')
const OPAQUE: Relation = { fields: [{ name: '*', flow: UNKNOWN }], rows: 'made' }
const NO_ROWS: Group = { invented: 'a count of rows that the query made', isBy: () => false }
/** A count of the rows that a larger LIMIT lets through is that limit. */
const MAX_RANKED = 100
const ORDERINGS = /^COMPARE_(?:LESSTHAN|GREATERTHAN|(?:NOT_)?BETWEEN)/
const TESTS = /^(?:COMPARE_|CONJUNCTION_|OPERATOR_(?:NOT|IS_))/
const TEXT_OR_TIME = /^(?:varchar|text|string|char|bpchar|date|time)/i

/** `fieldsOf` gives the columns of a table of the documents. */
export function trace(root: QueryNode, fieldsOf: (ref: TableRef) => Field[] | undefined): Traced {
  const used = new Set<SqlColumn>()
  let isCombining = false
  const limits: number[] = []
  const tested = testedIn(root)
  const headings: string[] = []
  /** The table of each column that has been named, in order. */
  const named: string[] = []
  const isYear = (number: number): boolean =>
    yearsIn([...tested.texts, ...headings].join(' ')).includes(String(number))

  function use(flow: Flow): Flow {
    if (flow.column) used.add(flow.column)
    named.push(...(flow.tables ?? []))
    return flow
  }

  /** A label may name what a condition tests, as "10–19" does for `x < 20`. */
  function labelOf(text: string): Flow {
    const known = [...tested.texts, ...headings].flatMap(numbersIn)
    const isKnown = (number: number): boolean =>
      number === 0 ||
      known.some(
        (one) => Math.abs(one - number) <= 1 || [1e-2, 1e3, 1e6, 1e9].includes(one / number),
      )
    const isBare = /^[\s\p{Sc}+-]*\d[\d.,\s]*%?$/u.test(text) && !isYear(Number(text))
    const numbers = text.match(/(?<!\p{L})\d+(?:[.,]\d+)*/gu) ?? []
    return isBare || !numbers.every((digits) => numbersIn(digits).some(isKnown))
      ? invented(`the text '${text}', which holds a figure`)
      : LABEL
  }

  function literalOf({ kind, text = '' }: NonNullable<Expression['literal']>): Flow {
    if (kind === 'NULL_LITERAL') return NOTHING
    if (kind === 'BOOLEAN') return FLAG
    if (kind === 'STRING') return labelOf(text)
    const value = Number(text.replaceAll('_', ''))
    return isYear(value) ? LABEL : { ...NOTHING, kind: 'constant', value }
  }

  function columnOf(path: string[], { levels }: Scope): Flow {
    const [name, table] = path.map(folded).reverse()
    for (const fields of levels) {
      const found = fields.filter(
        (one) => (one.name === name || one.name === '*') && (!table || one.table === table),
      )
      if (found.length > 0) return either(found.map(({ flow }) => use(flow)))
    }
    return UNKNOWN
  }

  function flowOf(expression: Expression, scope: Scope): Flow {
    const start = named.length
    if (roleOf(expression.function_name) === 'count') named.push(ANY_TABLE)
    const flow = madeOf(expression, scope)
    return { ...flow, tables: unique(named.slice(start)) }
  }

  function madeOf(expression: Expression, scope: Scope): Flow {
    const known = new Map<Expression, Flow>()
    const inner = (one: Expression | undefined): Flow => (one && known.get(one)) ?? NOTHING
    const { literal, column_names, subquery, child, case_checks, type } = expression
    if (literal) return literalOf(literal)
    if (column_names) return columnOf(column_names, scope)
    if (subquery) {
      if (child) flowOf(child, scope)
      const [field] = relationOf(subquery.node, scope).fields
      return expression.subquery_type === 'SCALAR' ? (field?.flow ?? UNKNOWN) : FLAG
    }
    for (const one of expressionsIn(expression)) known.set(one, flowOf(one, scope))
    if (ORDERINGS.test(type)) for (const { column } of known.values()) refuseIfUntyped(column)
    if (TESTS.test(type)) return FLAG
    isCombining ||= roleOf(expression.function_name?.toLowerCase() ?? '') === 'combine'
    if (expression.function_name) return flowOfCall(expression, inner, scope.group)
    if (case_checks)
      return chosen([...case_checks.map((one) => one.then_expr), expression.else_expr].map(inner))
    if (type === 'OPERATOR_COALESCE') return chosen([...known.values()])
    if (type === 'OPERATOR_TRY') return either([...known.values()])
    if (expression.class === 'COLLATE') return inner(child)
    return expression.class === 'CAST' ? castOf(expression, inner(child)) : UNKNOWN
  }

  function starOf(star: Expression, fields: Field[]): Field[] {
    const { relation_name: table, exclude_list = [], expr } = star
    const changes = [star.replace_list, star.rename_list, star.qualified_exclude_list]
    if (expr || changes.some((list) => list?.length)) return OPAQUE.fields
    const excluded = exclude_list.map((name) => folded(String(name)))
    return fields
      .filter(
        (one) =>
          (table ? one.table === folded(table) : !one.isTwin) && !excluded.includes(one.name),
      )
      .map((one) => ({ ...one, isTwin: false, flow: use(one.flow) }))
  }

  function joinOf(ref: TableRef, scope: Scope): Relation {
    const left = ref.left ? fromOf(ref.left, scope) : OPAQUE
    const beside = (fields: Field[]): Scope => ({ ...scope, levels: [fields, ...scope.levels] })
    const right = ref.right ? fromOf(ref.right, beside(left.fields)) : OPAQUE
    if (ref.condition) flowOf(ref.condition, beside([...left.fields, ...right.fields]))
    if (/SEMI|ANTI/.test(ref.join_type ?? '')) return left
    const shared = (ref.using_columns ?? []).map(folded)
    if (ref.ref_type === 'NATURAL') shared.push(...left.fields.map(({ name }) => name))
    const twins = right.fields.filter(({ name }) => name !== '*' && shared.includes(name))
    const merged = left.fields.map((one) => {
      const same = twins.filter(({ name }) => name === one.name)
      return same.length > 0
        ? { ...one, flow: either([one, ...same].map(({ flow }) => flow)) }
        : one
    })
    const kinds = [left.rows, right.rows]
    const isMade = kinds.includes('made') && (ref.ref_type === 'CROSS' || !kinds.includes('data'))
    const rows = isMade ? 'made' : kinds.includes('data') ? 'data' : 'one'
    return {
      fields: [
        ...merged,
        ...right.fields.map((one) => (twins.includes(one) ? { ...one, isTwin: true } : one)),
      ],
      rows,
    }
  }

  function unpivotOf(
    { source, unpivot_names = [], pivots = [] }: TableRef,
    scope: Scope,
  ): Relation {
    const { fields, rows } = source ? fromOf(source, scope) : OPAQUE
    const [{ entries = [], unpivot_names: [key] = [] } = {}] = pivots
    const [value, another] = unpivot_names
    const taken = entries.flatMap(({ alias, star_expr: one }) => {
      if (one?.class === 'STAR') return starOf(one, fields)
      const name = alias ? undefined : folded(one?.column_names?.at(-1) ?? '')
      return fields.find((field) => field.name === name) ?? OPAQUE.fields
    })
    if (!key || !value || another || taken.some(({ name }) => name === '*')) return OPAQUE
    const names: Flow = { ...NOTHING, kind: 'data', hasLabel: taken.some((one) => one.isAlias) }
    const values = either(taken.map(({ flow }) => use(flow)))
    return {
      rows,
      fields: [
        ...fields.filter(({ name }) => !taken.some((one) => one.name === name)),
        { name: folded(key), flow: names, isAlias: true },
        { name: folded(value), flow: { ...values, headings: [] }, isAlias: true },
      ],
    }
  }

  function unnamedOf(ref: TableRef, scope: Scope): Relation {
    if (ref.type === 'EMPTY') return { fields: [], rows: 'one' }
    if (ref.type === 'PIVOT') return unpivotOf(ref, scope)
    if (ref.subquery) return relationOf(ref.subquery.node, scope)
    if (ref.values) {
      const flows = ref.values.map((row) => row.map((one) => flowOf(one, scope)))
      const fields = (flows[0] ?? []).map((_, at) => ({
        name: `col${at}`,
        flow: either(flows.map((row) => row[at] ?? UNKNOWN)),
      }))
      return { fields, rows: 'made' }
    }
    const fields = fieldsOf(ref)
    if (!fields) return scope.ctes.get(folded(ref.table_name ?? '')) ?? OPAQUE
    headings.push(...fields.flatMap(({ flow }) => flow.headings))
    return { fields, rows: 'data' }
  }

  function fromOf(ref: TableRef, scope: Scope): Relation {
    const isJoin = ref.type === 'JOIN'
    const relation = isJoin ? joinOf(ref, scope) : unnamedOf(ref, scope)
    if (isJoin && !ref.alias) return relation
    const { fields, rows } = renamed(relation, ref.column_name_alias)
    const table = folded(ref.alias || ref.table_name || '')
    return { fields: fields.map((one) => ({ ...one, table })), rows }
  }

  function selectOf(node: QueryNode, outer: Scope): Relation {
    const from = node.from_table ? fromOf(node.from_table, outer) : OPAQUE
    const list = node.select_list ?? []
    const keys =
      node.aggregate_handling === 'FORCE_AGGREGATES' ? list : (node.group_expressions ?? [])
    const grouping = keys.map((one) => (one.literal ? list[Number(one.literal.text) - 1] : one))
    const group: Group = {
      invented: from.rows === 'data' ? undefined : NO_ROWS.invented,
      isBy: (name) => grouping.some((one) => folded(one?.column_names?.at(-1) ?? '') === name),
    }
    const fields: Field[] = []
    const scope = { ...outer, group, levels: [from.fields, fields, ...outer.levels] }
    for (const one of list) {
      if (one.class === 'STAR') fields.push(...starOf(one, from.fields))
      else {
        const name = folded(one.alias || one.column_names?.at(-1) || '')
        const inner = from.fields.find((field) => field.name === name)
        fields.push({
          name,
          flow: flowOf(one, scope),
          isAlias: Boolean(one.alias) || inner?.isAlias,
        })
      }
    }
    for (const one of [
      node.where_clause,
      node.having,
      node.qualify,
      ...(node.group_expressions ?? []),
    ])
      if (one) flowOf(one, scope)
    for (const { expression } of (node.modifiers ?? []).flatMap(({ orders }) => orders ?? [])) {
      const listed = fields[Number(expression.literal?.text) - 1]?.flow
      const first = { ...scope, levels: [fields, ...scope.levels] }
      refuseIfUntyped((listed ?? flowOf(expression, first)).column)
    }
    return { fields, rows: from.rows }
  }

  function setOf({ children = [], setop_type: type }: QueryNode, scope: Scope): Relation {
    const sides = children.map((child) => relationOf(child, scope))
    const [first = OPAQUE] = sides
    const all = sides.flatMap(({ fields }) => fields)
    if (all.some(({ name }) => name === '*')) return OPAQUE
    if (type === 'EXCEPT') return first
    const columns =
      type === 'UNION_BY_NAME'
        ? unique(all.map(({ name }) => name)).map((name) => all.filter((one) => one.name === name))
        : first.fields.map((_, at) => sides.flatMap(({ fields }) => fields[at] ?? []))
    return {
      fields: columns.map((each) => ({
        name: '',
        ...each[0],
        flow: either(each.map(({ flow }) => flow)),
      })),
      rows: sides.every(({ rows }) => rows === 'data') ? 'data' : 'made',
    }
  }

  function relationOf(node: QueryNode, outer: Scope): Relation {
    const scope = { ...outer, ctes: new Map(outer.ctes) }
    for (const { key, value } of node.cte_map?.map ?? [])
      scope.ctes.set(folded(key), renamed(relationOf(value.query_node, scope), value.aliases))
    const read = { SELECT_NODE: selectOf, SET_OPERATION_NODE: setOf }[node.type]
    const relation = read?.(node, scope) ?? OPAQUE
    const limit = node.modifiers?.find((one) => one.limit)?.limit
    if (!limit) return relation
    const count = Number(limit.literal?.text)
    if (count <= MAX_RANKED) limits.push(count)
    return count <= MAX_RANKED ? relation : { ...relation, rows: 'made' }
  }

  const { fields } = relationOf(root, { ctes: new Map(), levels: [], group: NO_ROWS })
  const years = yearsIn([...tested.texts, ...[...used].map(({ heading }) => heading)].join(' '))
  const terms = { thresholds: unique(tested.thresholds), counts: limits, years: years.map(Number) }
  return { fields, used, isCombining, terms }
}

function renamed({ fields, rows }: Relation, names: string[] = []): Relation {
  if (names.length > 0 && fields.some(({ name, isTwin }) => name === '*' || isTwin)) return OPAQUE
  if (fields.length > 2000) throw new QueryError('The query has too many columns.')
  const all = fields.map((one, at) =>
    names[at] ? { ...one, name: folded(names[at]), isAlias: true } : one,
  )
  return { fields: all, rows }
}

function castOf({ type_expr }: Expression, flow: Flow): Flow {
  if (flow.kind === 'constant' && !Number.isInteger(flow.value)) return computed([flow])
  if (TEXT_OR_TIME.test(type_expr?.type_name ?? '')) return { ...flow, column: undefined }
  if (flow.kind === 'label' || flow.hasLabel) return computed([flow])
  // A column of text that is cast holds figures, while a year taken from a date stays a name.
  const isText = flow.column?.type === 'VARCHAR'
  return isText ? computed([flow]) : flow
}

/** The literals that the query's conditions test values against. */
function testedIn(root: QueryNode): { texts: string[]; thresholds: number[] } {
  const found = { texts: [] as string[], thresholds: [] as number[] }
  function visit(expression: Expression, test: string): void {
    const { literal, type, function_name: name = '', subquery } = expression
    if (literal?.text && test) found.texts.push(literal.text)
    if (literal && ORDERINGS.test(test) && Number.isFinite(Number(literal.text)))
      found.thresholds.push(Math.abs(Number(literal.text)))
    const own = /^COMPARE_/.test(type) || /~~|_with$/.test(name) ? type : test
    for (const one of expressionsIn(expression)) visit(one, subquery ? '' : own)
  }
  for (const one of expressionsIn(root)) visit(one, '')
  return found
}

/** In either notation. */
function numbersIn(text: string): number[] {
  return (text.match(/\d+(?:[.,]\d+)*/g) ?? []).flatMap((digits) => [
    Number(digits.replace(',', '.')),
    Number(digits.replace(/\D/g, '')),
  ])
}
