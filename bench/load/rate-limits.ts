import { rateOf } from '../../test/support/slack-rules.ts'
import { all, amount, atMost, type Figure, type Trial, times, waitFor } from './measure.ts'
import { type Channel, openWorkspace, reportsIn, slowDown, TOPIC } from './workspace.ts'

interface Call {
  method: string
  input: { channel?: string }
  at: number
}

const RUNS = 50
/** Slack answers 50 look-ups of a channel a minute, and a report from the library needs several. */
const LIMIT_MS = 420_000

export async function* rateLimits({ closers, sized }: Trial): AsyncIterable<Figure> {
  const { slack, model, start } = await openWorkspace(closers)
  const riset = await start()
  const admitted: Call[] = []
  slack.suffer(429, (call: Call) => !admit(call, admitted), Number.POSITIVE_INFINITY)
  slowDown(model)

  const channels = times<Channel>(sized(RUNS), () => slack.addChannel())
  const arrived = (): number => channels.filter((one) => reportsIn(one).length > 0).length
  const startedAt = performance.now()
  await Promise.all(channels.map((channel) => riset.command(channel, TOPIC)))
  await waitFor(() => arrived() === channels.length, LIMIT_MS)
  const seconds = (performance.now() - startedAt) / 1000

  const refused: Call[] = slack.calls.filter((call: Call) => !admitted.includes(call))
  const progress = editsOf('progress', admitted, admitted)
  const closings = editsOf('closing', admitted, admitted)
  const refusedClosings = editsOf('closing', refused, admitted)
  const ahead = progress.filter((edit) =>
    refusedClosings.some((one) => isStillWaiting(one, edit.at, closings)),
  )
  yield all('Reports that arrived', arrived(), channels.length)
  yield { label: 'The last one, after', value: amount(seconds, 's') }
  yield { label: 'Calls refused with 429', value: amount(refused.length, 'calls') }
  yield { label: 'Progress', value: amount(progress.length, 'edits') }
  yield atMost('Progress while a finished card was kept waiting', ahead.length, 0, 'edits')
}

/**
 * The stand-in's own limiter counts refused calls too, and asks for a wait of one second: a caller
 * that obeys it is never let in again. This one has the same rates, and counts what it let in.
 */
function admit(call: Call, admitted: Call[]): boolean {
  const [limit = 0, seconds = 0] = rateOf(call.method)
  const isRival = ({ method, input, at }: Call): boolean =>
    method === call.method &&
    (seconds > 1 || input.channel === call.input.channel) &&
    call.at - at < seconds * 1000
  if (admitted.filter(isRival).length >= limit) return false
  admitted.push(call)
  return true
}

/** A card is closed after its report is posted. Any edit before that shows progress. */
function editsOf(purpose: 'progress' | 'closing', calls: Call[], admitted: Call[]): Call[] {
  const postsBefore = (edit: Call): Call[] =>
    admitted.filter(
      ({ method, input, at }) =>
        method === 'chat.postMessage' && input.channel === edit.input.channel && at <= edit.at,
    )
  const edits = calls.filter(({ method }) => method === 'chat.update')
  return edits.filter((edit) => (postsBefore(edit).length > 1 ? 'closing' : 'progress') === purpose)
}

function isStillWaiting(refused: Call, time: number, closings: Call[]): boolean {
  const closing = closings.find(({ input }) => input.channel === refused.input.channel)
  return refused.at < time && time < (closing?.at ?? Number.POSITIVE_INFINITY)
}
