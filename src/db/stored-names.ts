import { CamelCasePlugin, type UnknownRow } from 'kysely'

/** Tables and columns that are stored under another name than the code has for them. Raw SQL uses the stored one. */
const STORED_AS = new Map([
  ['checkpoint', 'notebook'],
  ['disposition', 'fate'],
  ['eventCard', 'bulletin'],
  ['isEventCardDue', 'is_bulletin_due'],
  ['mode', 'realm'],
  ['optionsSetAt', 'wished_at'],
  ['providerErrors', 'troubles'],
  ['runError', 'setback'],
  ['subjectState', 'memo'],
  ['targetKey', 'origin_key'],
  ['targetKeys', 'origin_keys'],
  ['watchOptions', 'wish'],
  ['watchTargets', 'origins'],
])
const READ_AS = new Map([...STORED_AS].map(([name, stored]) => [stored, name]))

const STEPS = { '"isSteps":true': '"form":"steps"' }

/** What 0.1.0 wrote within JSON. A quote inside a string is escaped, so no text can match. */
const WITHIN_JSON: Record<string, Record<string, string>> = {
  checkpoint: { '"commission":': '"writeRequest":', ...STEPS },
  outcome: STEPS,
  content: {
    ...STEPS,
    '"type":"bulletin"': '"type":"eventCard"',
    '"originKeys":': '"targetKeys":',
    '"isFromOrigins":': '"isFromTargets":',
  },
  cursor: { '"origin":': '"watchTarget":', '"trouble":': '"providerError":' },
  examination: { '"trouble":': '"providerError":' },
}

/** Any other name is stored in snake case. */
export class StoredNames extends CamelCasePlugin {
  constructor() {
    super({ maintainNestedObjectKeys: true })
  }

  protected override snakeCase(name: string): string {
    return STORED_AS.get(name) ?? super.snakeCase(name)
  }

  protected override camelCase(stored: string): string {
    return READ_AS.get(stored) ?? super.camelCase(stored)
  }

  protected override mapRow(stored: UnknownRow): UnknownRow {
    const row = super.mapRow(stored)
    for (const [column, names] of Object.entries(WITHIN_JSON)) {
      if (!row[column]) continue
      const json = JSON.stringify(row[column])
      const renamed = Object.entries(names).reduce((text, pair) => text.replaceAll(...pair), json)
      if (renamed !== json) row[column] = JSON.parse(renamed)
    }
    return row
  }
}
