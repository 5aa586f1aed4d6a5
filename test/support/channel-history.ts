import { factsIn, json, record, tagged, write } from './scripts.ts'
import { textsOf } from './slack-rules.ts'
import { useWorkspace } from './workspace.ts'

export const QUESTION = 'What did we discuss in this channel last week?'
const WEEK = { from: '2026-03-09', to: '2026-03-15' }
export const CITED = 'The launch moves to the harbour office.'
/** In every message that no report cites, and in all that the models say of those. */
export const UNCITED = 'zebrafish'

export const tsOf = (day, minute) =>
  `${Date.parse(`2026-03-${day}T09:00+07:00`) / 1000 + minute * 60}.000100`
const letters = (n) => String.fromCharCode(97 + Math.floor(n / 26), 97 + (n % 26))

export const delegate = (prompt, channelHistory = WEEK) => ({
  toolCalls: [['agent-periset', { prompt, channelHistory }]],
})
export const findingsIn = (text) =>
  tagged(text, 'passage').map(({ id, text }) => ({ text, cites: [id] }))
const historyIn = ({ prompt }) =>
  tagged(prompt, 'given-source').find(({ title }) => title.startsWith('This channel')).id

/** Has the history read whole. A reader of a part records its first messages. */
export const readsAll = (call) =>
  call.tools.includes('readAll')
    ? { toolCalls: [['readAll', { documents: [historyIn(call)] }]] }
    : record(...findingsIn(call.prompt).slice(0, 3))
const isCited = ({ text }) => text === CITED

/** A workspace whose channels have a week of talk, and a model that reports one message of it. */
export function useHistory() {
  const riset = useWorkspace({ settings: { RISET_TIME_ZONE: 'Asia/Jakarta' } })

  function channelWith(chatter = 1, details = {}) {
    riset.slack.people.UANA = { real_name: 'Ana' }
    riset.slack.people.UBUDI = { real_name: 'Budi' }
    const root = tsOf('09', 0)
    const messages = [
      { ts: root, user: 'UANA', text: `Where does the ${UNCITED} launch go?` },
      { ts: tsOf('09', 1), thread_ts: root, user: 'UBUDI', text: CITED },
      ...Array.from({ length: chatter }, (_, n) => ({
        ts: tsOf(10 + Math.floor((n * 5) / chatter), n),
        user: 'UANA',
        text: `The ${UNCITED} tank ${letters(n)} needs cleaning.`,
      })),
    ]
    return riset.slack.addChannel({ messages, pageSize: 200, ...details })
  }

  const play = (others) =>
    riset.model.play({
      supervisor: ({ step }) => (step ? write() : delegate('Last week')),
      periset: readsAll,
      penulis: (call) => json({ title: 'Last week', answer: factsIn(call).filter(isCited) }),
      ...others,
    })

  async function ask(channel, question = QUESTION) {
    await riset.command(channel, question)
    await riset.settled()
    return lastIn(channel)
  }

  async function lastIn(channel) {
    const [run] = await riset.sql('select * from runs order by created_at desc limit 1')
    const posts = channel.messages.filter(({ bot_id }) => bot_id === 'B1')
    return { ...run, posts, text: posts.flatMap(textsOf).join('\n') }
  }

  /** The names of the tables, of every schema, that hold the words. */
  async function tablesWith(words) {
    const tables = await riset.sql(`select format('%I.%I', schemaname, tablename) as name
    from pg_tables where schemaname not in ('pg_catalog', 'information_schema')`)
    const each = tables.map(
      ({ name }) => `select '${name}' as name from ${name} t where t::text ilike $1`,
    )
    return (await riset.sql(each.join(' union '), `%${words}%`)).map(({ name }) => name)
  }

  const historyCalls = () => riset.slack.calls.filter(({ input }) => input.latest)

  return { riset, channelWith, play, ask, lastIn, tablesWith, historyCalls }
}
