import type { workbook as english } from '../en/workbook.ts'

export const workbook: typeof english = {}
