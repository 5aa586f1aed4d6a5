import type { slides as english } from '../en/slides.ts'

export const slides: typeof english = {}
