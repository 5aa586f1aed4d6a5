import { isRecord, type JsonRecord } from './json.ts'

// What an API's JSON says about the reply itself, as opposed to its data. These fail closed.

/** Keys are compared in lower case, with nothing but their letters. */
const OF_ERRORS =
  /^(?:ok|success|object|type|jsonrpc|status\w*|code|error\w*|message|msg|details?|reason|hint|(?:request|trace|correlation)?id|timestamp|path|\w*url)$/
const OWN_ID = /^(?:id|uuid|key|eventid)$/
/** Beside its id, for a record that has an error to be a record all the same. */
const MIN_DATA_FIELDS = 2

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
