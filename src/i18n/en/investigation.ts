export const investigation = {}
