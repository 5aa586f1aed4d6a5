import type { Db } from '../../db/schema.ts'
import type { Log } from '../../lib/log.ts'
import type { BudgetConfig } from '../../research/spend/run-budget.ts'
import type { Access } from '../../threads/access.ts'
import type { Router } from '../../threads/router/router.ts'
import type { Withholding } from '../../threads/withholding.ts'
import type { SlackApi } from './api.ts'
import type { Admits, NameOf } from './people.ts'

/** What the handlers of Slack's commands, events and clicks work with. */
export interface Intake {
  api: SlackApi
  router: Router
  withholding: Withholding
  available: { access: Access; budgetConfig: BudgetConfig; hasModel: boolean }
  /** Whether a question that is asked in a channel would be searched for on the web. */
  searchesWeb(channelId: string): boolean
  admits: Admits
  nameOf: NameOf
  /** For views, votes and statuses. What starts or stops work goes through the router. */
  db: Db
  log: Log
}
