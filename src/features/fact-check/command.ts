import { listAttachments } from '../../db/tables/attachments.ts'
import { givenWith, textIn } from '../../documents/message.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import type { Request, Submission } from '../../report/request.ts'
import { undecorated } from '../../threads/commands/keywords.ts'
import type { ThreadTransaction } from '../../threads/transaction.ts'

const THING = '(?:file|draft|document|doc|pdf|deck|report|attachment)s?'
const BENDA = '(?:file|berkas|draf|draft|dokumen|laporan|lampiran)(?:nya)?'
/** The whole of a message, so that "check the price of rice" stays a topic. */
const POINTERS: [Language, RegExp][] = [
  [
    'en',
    new RegExp(
      `^(?:please |can you )?(?:fact-?)?check:?(?: (?:this|these|it|the attached)| (?:this|these|the|my|the attached) ${THING})?(?:,? please)?[.!?]*$`,
      'i',
    ),
  ],
  [
    'id',
    new RegExp(
      `^(?:tolong |mohon |coba )?(?:cek|periksa):?(?: fakta)?(?: ${BENDA})?(?: ini| terlampir)?(?: dong| ya)?[.!?]*$`,
      'i',
    ),
  ],
]
/** Not "report" or "laporan", which in a thread with a card mean Riset's own. */
const NAMES_FILE =
  /\b(?:file|draft?|doc|document|pdf|deck|attach(?:ed|ment)|berkas|dokumen|lampiran|terlampir)(?:s|nya)?\b/i

export function checkRequest(submission: Submission, language: Language): Request {
  const { topic } = messages[language].check
  return { kind: 'check', topic, submission, language, depth: 'standard', canAnswer: false }
}

/** The language of words that ask for a check and hold nothing to check, as "check this" does. */
export function pointerIn(text: string): Language | undefined {
  return POINTERS.find(([, pattern]) => pattern.test(undecorated(text)))?.[0]
}

/** The check that such words ask for: of what came with them, or else of the thread's newest files. */
export async function checkOfFiles(
  tx: ThreadTransaction,
  pointer: Language,
): Promise<Request | undefined> {
  const text = tx.posted ? textIn(givenWith(tx.posted.content)) : ''
  const given = text || tx.files.length > 0 ? tx.files : await earlierFiles(tx)
  if (!text && given.length === 0) return undefined
  const language = pointer === 'id' ? pointer : tx.thread.language
  return checkRequest({ text, files: given.map(({ url }) => url) }, language)
}

export function namesFile(text: string): boolean {
  return NAMES_FILE.test(undecorated(text))
}

async function earlierFiles({ db, thread, turn }: ThreadTransaction): Promise<{ url: string }[]> {
  if (thread.card && !namesFile(turn.text)) return []
  const files = (await listAttachments(db, thread.id)).filter(
    ({ file, cause }) => file && cause !== 'deleted',
  )
  return files.filter(({ turnId }) => turnId === files.at(-1)?.turnId)
}
