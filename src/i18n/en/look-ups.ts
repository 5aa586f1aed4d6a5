export const lookUps = {}
