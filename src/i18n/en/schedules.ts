export const schedules = {
  schedule: {},
}
