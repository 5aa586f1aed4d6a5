export const timings = {
  timing: {},
}
