import { buildEmptyDatabase } from './embedded-empty.ts'

// The last step of `npm run build`.
await buildEmptyDatabase()
