export const feeds = {
  feed: {},
}
