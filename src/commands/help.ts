import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'

export function helpText(languages: readonly Language[]): string {
  const inOne = (language: Language): string => {
    const { intro, examples, inThread, sources, standing, watching, notes, outro } =
      messages[language].help
    const shown = examples.map(([command, result]) => `• ${command} → ${result}`)
    const { help: checking } = messages[language].check
    return [intro, ...shown, inThread, sources, checking, standing, watching, notes, outro].join(
      '\n',
    )
  }
  return languages.map(inOne).join('\n\n')
}
