import { eventKind, writeUp } from '../../providers/event-kind.ts'

/** What matters in a release, a merge or an alert. In a thread that follows it, a follow-up. */
export const note = eventKind({
  lead: (run, conversation) => writeUp(run, conversation),
  limits: {
    calls: { supervisor: 3, penulis: 4, penyunting: 4, observer: 1 },
    quotes: 1,
    maxCitedQuotes: 1,
    buildsOnThread: true,
    form: `This is a short note on the event that the request names. Give one to four statements in
"answer", and no title, scope, sections or gaps. Lead with what matters most to its readers: what
breaks, what is exposed, or what they must do. Leave out routine changes. If the thread has been
discussing it, say what this means for that discussion.`,
  },
})
