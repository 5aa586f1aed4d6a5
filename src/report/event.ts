// What all providers report in the same terms. These shapes are stored: add fields, never change one.

/** What all events have. Any other field is its provider's own, and is stored with it as JSON. */
export interface Envelope {
  /** Its natural identity within its watch target: the same from a webhook, a redelivery and a poll. */
  key: string
  /** What it is about within its watch target, such as `#42`. A subject has one state and one card. */
  subject: string
  /** When it happened, by the sender's clock, in ISO form. */
  at: string
  title: string
  /** An http(s) address. */
  url?: string
  /** `activity` counts events by these two. */
  type?: string
  change?: string
  /** For a subject that goes on until an event ends it: whether it does. A summary card follows that. */
  isOngoing?: boolean
  /** Whether lists name it first, for as long as it goes on. */
  isUrgent?: boolean
}

type SiteError =
  | 'refused-address'
  | 'ruled-out'
  | 'offline'
  | 'robots'
  | 'site-not-found'
  | 'site-locked'
  | 'site-down'
  | 'no-text'
  | 'no-feed'
  | 'unsupported'
  | 'too-large'
  | 'encoding'
  | 'damaged'

/** Why a provider gave no answer. */
export type ProviderError =
  'not-found' | 'expired' | 'forbidden' | 'bad-key' | 'rate-limited' | 'down' | SiteError
