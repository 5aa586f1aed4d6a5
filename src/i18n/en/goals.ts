export const goals = {
  goal: {},
}
