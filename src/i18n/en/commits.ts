export const commits = {}
