import { randomUUID } from 'node:crypto'
import { Client } from 'pg'

// A statement's text can vary without end, as with the length of a list.
const MAX_STATEMENTS = 500
const ONE_PLANNED_STATEMENT = /^\s*(?:select|insert|update|delete|with)\b[^;]*$/i

/**
 * Prepares each statement once: PGlite takes longer to parse and plan most of them than to run them.
 * Not for a server, which may be behind a pooler that loses prepared statements.
 */
export class PreparingClient extends Client {
  constructor(...config: ConstructorParameters<typeof Client>) {
    super(...config)
    const names = new Map<string, string>()
    const query = this.query.bind(this)
    const named = (text: string): unknown => {
      // PGlite's one session outlives a connection, and so do the names that were given in it.
      if (!names.has(text) && names.size < MAX_STATEMENTS) names.set(text, randomUUID())
      return { text, name: names.get(text) }
    }
    this.query = new Proxy(query, {
      apply(target, _this, [text, ...rest]: unknown[]) {
        const canPrepare = typeof text === 'string' && ONE_PLANNED_STATEMENT.test(text)
        return Reflect.apply(target, undefined, [canPrepare ? named(text) : text, ...rest])
      },
    })
  }
}
