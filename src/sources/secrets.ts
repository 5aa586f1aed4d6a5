export function maskSecrets(text: string): string {
  return text
}
