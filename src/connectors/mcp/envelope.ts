import { isRecord, type JsonRecord } from './json.ts'

// What an API's JSON says about the reply itself, as opposed to its data. These fail closed.

/** Keys are compared in lower case, with nothing but their letters. */
const OF_ERRORS =
  /^(?:ok|success|object|type|jsonrpc|status\w*|code|error\w*|message|msg|details?|reason|hint|(?:request|trace|correlation)?id|timestamp|path|\w*url)$/
const OWN_ID = /^(?:id|uuid|key|eventid)$/
/** Beside its id, for a record that has an error to be a record all the same. */
const MIN_DATA_FIELDS = 2
const HAS_MORE = /^(?:has(?:more|next)(?:page|results)?|more|(?:is)?truncated|incompleteresults)$/
const NEXT = /^(?:odata)?next(?:page)?(?:cursor|token|url|uri|link|offset)?$/
const TOTAL = /^(?:total(?:count|size|results|items|records|rows|hits|elements)?|count)$/
const PARTS = /^(?:total)?(?:parts|chunks)$/
const MAX_DEPTH = 4

function fieldsOf(record: JsonRecord): [string, unknown][] {
  return Object.entries(record).map(([key, value]) => [
    key.toLowerCase().replace(/[^a-z]/g, ''),
    value,
  ])
}

function isFilled(value: unknown): boolean {
  return typeof value === 'object' && value ? Object.keys(value).length > 0 : Boolean(value)
}

/** Whether it reports that the call failed. An event or a job with an error of its own does not. */
export function isErrorReply(value: unknown): boolean {
  if (!isRecord(value)) return false
  const { object, ok, success, status, error, errors } = value
  if (object === 'error') return true
  const filled = fieldsOf(value).flatMap(([key, one]) => (isFilled(one) ? key : []))
  const data = filled.filter((key) => !OF_ERRORS.test(key))
  if (ok === false || success === false || (isFilled(error) && typeof error !== 'number'))
    return data.length < MIN_DATA_FIELDS || !filled.some((key) => OWN_ID.test(key))
  // Beside data, these may be a margin, a state or a list of warnings.
  const hasErrors = Array.isArray(errors) && errors.length > 0
  return data.length === 0 && (isFilled(error) || status === 'error' || hasErrors)
}

/** Whether these hold a list, and say that there is more of it. */
export function isOnePage(values: unknown[]): boolean {
  const fields = values.flatMap((value) => fieldsAround(['', value], 0))
  const lists = fields.map(([, value]) => value).filter(Array.isArray)
  const [rows] = lists.sort((one, other) => other.length - one.length)
  if (!rows) return false
  return fields.some(([key, value]) => {
    if (saysMore([key, value])) return true
    const total = TOTAL.test(key) ? Number(value) : Number.NaN
    return Number.isInteger(total) && total > rows.length && !isSumOf(rows, total)
  })
}

/** Whether a fetched document says that its text is not all of it. */
export function isOnePart(value: unknown): boolean {
  return fieldsAround(['', value], 0).some(([key, one]) => {
    if (PARTS.test(key)) return typeof one === 'number' && one > 1
    return key === 'omitted' ? isFilled(one) : saysMore([key, one])
  })
}

function saysMore([key, value]: [string, unknown]): boolean {
  if (HAS_MORE.test(key)) return value === true
  return key === 'islast' ? value === false : NEXT.test(key) && isFilled(value)
}

/** Those of records within records too, but none from within a list. */
function fieldsAround(field: [string, unknown], depth: number): [string, unknown][] {
  const [, value] = field
  const inner = isRecord(value) && depth < MAX_DEPTH ? fieldsOf(value) : []
  return [field, ...inner.flatMap((one) => fieldsAround(one, depth + 1))]
}

/** An invoice's total is that of a column, and counts no rows. */
function isSumOf(rows: unknown[], total: number): boolean {
  const sumAt = (key: string): number =>
    rows.reduce((sum: number, row) => sum + Number(Object(row)[key]), 0)
  return isRecord(rows[0]) && Object.keys(rows[0]).some((key) => sumAt(key) === total)
}
