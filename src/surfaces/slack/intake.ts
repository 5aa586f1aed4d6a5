import type { Db } from '../../db/schema.ts'
import type { Log } from '../../lib/log.ts'
import type { Router } from '../../threads/router/router.ts'
import type { Withholding } from '../../threads/withholding.ts'
import type { SlackApi } from './api.ts'
import type { Admits, NameOf } from './people.ts'

/** What the handlers of Slack's commands, events and clicks work with. */
export interface Intake {
  api: SlackApi
  router: Router
  withholding: Withholding
  admits: Admits
  nameOf: NameOf
  /** For views, which only read. */
  db: Db
  log: Log
}
