import { rateOf } from '../../test/support/slack-rules.ts'
import { all, amount, type Figure, type Trial, times, waitFor } from './measure.ts'
import { type Channel, openWorkspace, reportsIn, slowDown, TOPIC } from './workspace.ts'

interface Call {
  method: string
  input: { channel?: string }
  at: number
}

const RUNS = 50
const LIMIT_MS = 150_000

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

  const progress = admitted.filter((call) => isProgress(call, admitted)).length
  const isMet = progress < channels.length
  yield all('Reports that arrived', arrived(), channels.length)
  yield { label: 'The last one, after', value: amount(seconds, 's') }
  yield {
    label: 'Progress edits',
    value: `${progress}`,
    target: { text: 'fewer than one a run', isMet },
  }
  yield { label: 'Calls refused with 429', value: `${slack.calls.length - admitted.length}` }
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

/** An edit made while its channel had only the card. */
function isProgress(edit: Call, admitted: Call[]): boolean {
  const isPost = ({ method, input }: Call): boolean =>
    method === 'chat.postMessage' && input.channel === edit.input.channel
  return (
    edit.method === 'chat.update' &&
    admitted.slice(0, admitted.indexOf(edit)).filter(isPost).length === 1
  )
}
