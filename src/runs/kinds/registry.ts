import type { Request } from '../../evidence/request.ts'
import type { Kind } from '../kind.ts'
import { check } from './check.ts'
import { comparison } from './comparison.ts'
import { diagnosis } from './diagnosis.ts'
import { goal } from './goal.ts'
import { news } from './news.ts'
import { note } from './note.ts'
import { quotes } from './quotes.ts'
import { reply } from './reply.ts'
import { dig, report } from './report.ts'
import { ticket } from './ticket.ts'
import { verdict } from './verdict.ts'

export const KINDS: Record<Request['kind'], Kind> = {
  report,
  dig,
  reply,
  quotes,
  goal,
  verdict,
  comparison,
  check,
  diagnosis,
  ticket,
  note,
  news,
}
