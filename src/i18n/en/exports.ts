export const files = {
  exported: {},
}
