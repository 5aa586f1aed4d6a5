export const LANGUAGES = ['id', 'en'] as const

export type Language = (typeof LANGUAGES)[number]

export function otherThan(language: Language): Language {
  return language === 'id' ? 'en' : 'id'
}
