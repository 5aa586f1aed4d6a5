import { Sema } from 'async-sema'
import { Pool, type PoolClient } from 'pg'
import { currentIds } from '../lib/log.ts'

type Connected = (
  error: Error | undefined,
  client: PoolClient | undefined,
  release: (error?: Error) => void,
) => void

/**
 * The embedded database has one connection, and Slack waits only three seconds for an answer. So all
 * runs together hold one place in the line for it, and input does not wait behind each of them.
 */
export class EmbeddedPool extends Pool {
  readonly #placeOfRuns = new Sema(1)

  override connect(): Promise<PoolClient>
  override connect(callback: Connected): void
  override connect(callback?: Connected): Promise<PoolClient> | undefined {
    const connecting = currentIds().run ? this.#connectForRun() : super.connect()
    if (!callback) return connecting
    connecting.then(
      (client) => callback(undefined, client, client.release),
      (error: Error) => callback(error, undefined, () => undefined),
    )
    return undefined
  }

  async #connectForRun(): Promise<PoolClient> {
    await this.#placeOfRuns.acquire()
    return super.connect().finally(() => this.#placeOfRuns.release())
  }
}
