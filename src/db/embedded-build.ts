import { buildLetterStatistics } from '../i18n/letter-statistics.ts'
import { buildEmptyDatabase } from './embedded-empty.ts'

// The last step of `npm run build`.
await buildEmptyDatabase()
await buildLetterStatistics()
