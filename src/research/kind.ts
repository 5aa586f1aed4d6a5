import type { Db } from '../db/schema.ts'
import type { Checkpoint, OwnerWrite } from '../db/tables/runs.ts'
import type { RunError } from '../i18n/messages.ts'
import type { Privacy } from '../report/privacy.ts'
import type { Conclusion } from '../report/report.ts'
import type { Request } from '../report/request.ts'
import type { Conversation } from './agents/contract.ts'
import type { Limits } from './depths.ts'
import type { KindTraits, TraitsOf } from './kind-traits.ts'
import type { Run } from './run.ts'
import type { Watched } from './watched.ts'

/** A kind of run. Nothing outside its file asks which kind a run is. */
export interface Kind<State = unknown> extends KindTraits {
  /** Those of its own entries that Retry starts from. */
  keptOnRetry?(checkpoint: Checkpoint): Checkpoint
  limits(request: Request): Limits
  /** Loads what only this kind uses, at the start of each attempt and before any model is called. */
  load?(run: Run, loading: Loading): Promise<State>
  /** Carries on from whatever the run already holds. */
  perform(run: Run, conversation: Conversation, state: State): Promise<Conclusion>
  withoutModel(run: Run, runError: RunError, state: State): Promise<Conclusion>
}

/** What a kind loads its own state with. */
export interface Loading {
  db: Db
  write: OwnerWrite
  privacy: Privacy
  watched: Watched
  kindOf: TraitsOf
  signal: AbortSignal
}

export type KindOf = (request: Pick<Request, 'kind'>) => Kind
