import type { Feature } from '../../threads/feature.ts'
import { diagnosis } from './runs/diagnosis.ts'
import { reproduksi } from './runs/reproduksi.ts'
import { ticket, triage } from './runs/ticket.ts'
import { triase } from './runs/triase.ts'

/** The runs that a repository's events wake. */
export const repositoryRuns: Feature = {
  agents: [triase, reproduksi],
  runKinds: { diagnosis, ticket, triage },
}
