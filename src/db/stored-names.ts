import { CamelCasePlugin } from 'kysely'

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
}
