export function isSameFailure(_one: string[], _other: string[]): boolean {
  throw new Error('unwritten')
}
