import type { ColumnType } from 'kysely'

/** A jsonb column. It is written as text, since the driver would send an array as a SQL array. */
export type Json<Value, Written = string> = ColumnType<Value, Written, Written>
