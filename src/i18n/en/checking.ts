export const checking = {
  check: {},
}
