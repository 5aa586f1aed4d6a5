export const corrections = {}
