export const W = {
  context: 0.3, top: 0.3, cover: 0.3, coverChars: 1500, topChars: 120,
  namedDiscount: 0.5, namedByWeight: 0, namedByRarity: 0,
  page: 0, pageMode: 0, byMax: 6, cap: 99, norm: 1, from: 6, label: 1.5, table: 0.5, line: 0, look: 50, pageTop: 1.5, pageReach: 6, repeat: 0.8, pool: 150,
  translation: 0.9, inPhrase: 0.5, byStem: 0.5, cognate: 0.8, synonym: 0, laterSense: 0.8,
  coverage: 1, oneSentence: 1, sideBySide: 0.25, surroundings: 1, opening: 0.5,
  minCoverage: 0.3, minOne: 0.4, minShare: 0.3, weakShare: 0.75, unknown: 1,
}
