import { inEachLanguage, messages } from '../../i18n/messages.ts'
import type { Feature } from '../../threads/feature.ts'
import { checkOfFiles, checkRequest, pointerIn } from './command.ts'
import { pemeriksa } from './pemeriksa.ts'
import { pemilah } from './pemilah.ts'
import { check } from './run.ts'

export const factCheck: Feature = {
  help: inEachLanguage((words) => words.check.help),
  agents: [pemilah, pemeriksa],
  runKinds: {
    check: {
      ...check,
      keywords: { en: 'check', id: 'cek' },
      read: (text, language) =>
        text ? checkRequest({ text }, language) : { text: messages[language].check.noDraft },
    },
  },

  async interpret(text, tx) {
    const pointer = pointerIn(text)
    if (!pointer) return undefined
    const request = tx && (await checkOfFiles(tx, pointer))
    // Further down a thread, the words may be about its report.
    const isOpening = !tx || tx.turn.ref === tx.thread.root
    return request ?? (isOpening ? { text: messages[pointer].check.noDraft } : undefined)
  },
}
