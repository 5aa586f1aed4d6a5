import type { Db } from '../../../db/schema.ts'
import { claimLogin, deleteLogin, findLogin } from '../../../db/tables/github-logins.ts'
import { TERMINAL_CHANNEL } from '../../../db/tables/threads.ts'
import { messages } from '../../../i18n/messages.ts'
import { within } from '../../../lib/waiting.ts'
import type { Notice } from '../../../report/notice.ts'
import { type Asker, type Command, instant, LOOKUP_MS } from '../../../threads/commands/command.ts'
import type { Channels } from '../../../threads/surface.ts'

/** Bare, after an @, or as the address of a profile. An enterprise's managed logins have an underscore. */
const LOGIN = /^(?:@|(?:https?:\/\/)?github\.com\/)?([a-z\d][\w-]{0,38})\/?\.?$/i

/** It needs its colon, since "my github broke" is a topic. */
export const myGitHub: Command<{ db: Db; channels: Channels }> = {
  keywords: { en: 'my github', id: 'github saya' },
  aliases: { en: ['my github login', 'my github username'], id: ['akun github saya'] },
  takes: (rest, _keyword, hasColon) => !rest || hasColon,
  inTalk: (rest) => (loginIn(rest) ? 'proposal' : 'talk'),
  purpose:
    'shows the GitHub login of whoever types it. "my github: (login)" sets it, so that they are ' +
    'mentioned when their commit is the likely cause of a failure',

  async prepare({ db, channels }, asker, text) {
    const { author, channel, language } = asker
    const words = messages[language].login
    if (channel === TERMINAL_CHANNEL) return { text: words.onlyInSlack }
    if (!text) return shown(db, asker)
    const login = loginIn(text)
    if (!login) return { text: words.malformed }
    const { person: holder = author } = (await findLogin(db, { login })) ?? {}
    const isLeftBehind = holder !== author && (await hasLeft(channels, holder))
    return async ({ db: transaction }) => {
      if (isLeftBehind) await deleteLogin(transaction, holder)
      const person = await claimLogin(transaction, { person: author, login })
      if (person !== author) return { text: words.taken(login, person), names: [person] }
      const lines = [words.saved(login), ...(isLeftBehind ? [words.takenOver] : [])]
      return { text: lines.join(' ') }
    }
  },
}

export const forgetMyGitHub = instant({
  keywords: { en: 'forget my github', id: 'lupakan github saya' },
  aliases: { en: ['forget my github login'], id: ['lupakan akun github saya'] },
  takes: (rest) => !rest,
  worksAnywhere: true,
  purpose: 'removes the GitHub login of whoever types it',
  run: async ({ db, author, words: { login } }) => ({
    text: (await deleteLogin(db, author)) ? login.removed : login.none,
  }),
})

function loginIn(text: string): string | undefined {
  return LOGIN.exec(text.replace(/[`*"“”]/g, ''))?.[1]?.toLowerCase()
}

async function shown(db: Db, { author, language }: Asker): Promise<Notice> {
  const words = messages[language].login
  const own = await findLogin(db, { person: author })
  return { text: own ? words.saved(own.login) : words.none }
}

/** Where Slack does not say in time, they have not. */
function hasLeft(channels: Channels, person: string): Promise<boolean> {
  return within(LOOKUP_MS, new AbortController().signal, () => channels.personOf(person)).then(
    ({ isGone }) => isGone,
    () => false,
  )
}
