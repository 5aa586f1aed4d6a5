// The parts of DuckDB's parse tree (`json_serialize_sql`) that are looked at, under its own names.

export interface Expression {
  class: string
  type: string
  alias?: string
  literal?: { kind: string; text?: string }
  column_names?: string[]
  function_name?: string
  arguments?: { name?: string; expression: Expression }[]
  order_bys?: Modifier
  children?: Expression[]
  child?: Expression
  type_expr?: { type_name?: string }
  case_checks?: { when_expr: Expression; then_expr: Expression }[]
  else_expr?: Expression
  subquery?: { node: QueryNode }
  subquery_type?: string
  relation_name?: string
  exclude_list?: unknown[]
  qualified_exclude_list?: unknown[]
  replace_list?: unknown[]
  rename_list?: unknown[]
  expr?: Expression | null
}

export interface Modifier {
  type: string
  limit?: Expression | null
  orders?: { expression: Expression }[]
}

export interface TableRef {
  type: string
  alias?: string
  column_name_alias?: string[]
  table_name?: string
  qualified_name?: { path?: string[] }
  subquery?: { node: QueryNode }
  left?: TableRef
  right?: TableRef
  condition?: Expression | null
  join_type?: string
  ref_type?: string
  using_columns?: string[]
  values?: Expression[][]
  source?: TableRef
  unpivot_names?: string[]
  pivots?: { unpivot_names?: string[]; entries?: { alias?: string; star_expr?: Expression }[] }[]
}

export interface Cte {
  key: string
  value: { aliases?: string[]; query_node: QueryNode }
}

export interface QueryNode {
  type: string
  modifiers?: Modifier[]
  cte_map?: { map?: Cte[] }
  select_list?: Expression[]
  from_table?: TableRef
  where_clause?: Expression | null
  group_expressions?: Expression[]
  aggregate_handling?: string
  having?: Expression | null
  qualify?: Expression | null
  setop_type?: string
  children?: QueryNode[]
}

/** The nearest expressions within any part of the tree. */
export function expressionsIn(part: unknown): Expression[] {
  if (typeof part !== 'object' || part === null) return []
  return Object.values(part).flatMap((value) =>
    isExpression(value) ? [value] : expressionsIn(value),
  )
}

function isExpression(part: unknown): part is Expression {
  return typeof part === 'object' && part !== null && 'class' in part
}
