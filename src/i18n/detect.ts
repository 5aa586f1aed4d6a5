import type { Language } from './language.ts'

export function detectLanguage(text: string): Language {
  return /\b(?:yang|dan|di|apa|berapa|bagaimana|harga|pasar|untuk)\b/i.test(text) ? 'id' : 'en'
}
