export function manifest(_options: { url?: string }): void {}
