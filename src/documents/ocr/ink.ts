import { type Bitmap, type Box, median, WHITE } from './bitmap.ts'

// Tells print from paper, and letters from everything else that is printed.

/** Connected ink: a letter, a speck, a rule or a filled band. */
export interface Shape extends Box {
  area: number
}

/** Darker than this is ink, once the paper is white. */
const INK = 185
/** Paper has grain, so this share of its lightest shade is white too. */
const PAPER = 0.88
const MIN_LETTER_PIXELS = 5
// In letter sizes.
const MIN_RULE = { across: 4, down: 2.6 }
const MIN_FRAME = 8
const MAX_RULE_THICKNESS = 0.45

/** Dark print on white, from a dark screen, tinted paper or uneven light. */
export function whitened({ width, height, pixels: given }: Bitmap): Bitmap {
  const whole = { left: 0, top: 0, right: width, bottom: height }
  const shade = (share: number): number => shadeIn({ width, height, pixels: given }, whole, share)
  const isDark = shade(0.5) < 128 && shade(0.999) - shade(0.5) > shade(0.5) - shade(0.001)
  const bitmap = { width, height, pixels: given.map((grey) => (isDark ? WHITE - grey : grey)) }
  // Anything much darker than most of the paper is a filled band, not a shadow.
  const usual = Math.max(1, shadeIn(bitmap, whole, 0.6))
  const paper = paperUnder(bitmap)
  for (let at = 0; at < paper.length; at++) {
    const own = paper[at] ?? usual
    const share = (bitmap.pixels[at] ?? 0) / (own < 0.55 * usual ? usual : own)
    bitmap.pixels[at] = Math.min(WHITE, (WHITE * share) / PAPER)
  }
  return bitmap
}

/** A morphological closing: strokes vanish, while the edges of tinted areas stay where they are. */
function paperUnder({ width, pixels }: Bitmap): Uint8Array {
  const steps = [1, 3, 9].flatMap((step) => [step, step * width])
  let from = pixels.slice()
  let to = new Uint8Array(pixels.length)
  for (const pick of [lightest, darkest]) {
    for (const step of steps) {
      to.set(from)
      pick(from, to, step)
      ;[from, to] = [to, from]
    }
  }
  return from
}

function lightest(from: Uint8Array, to: Uint8Array, step: number): void {
  for (let at = step; at < from.length - step; at++)
    to[at] = Math.max(from[at - step] ?? 0, from[at] ?? 0, from[at + step] ?? 0)
}

function darkest(from: Uint8Array, to: Uint8Array, step: number): void {
  for (let at = step; at < from.length - step; at++)
    to[at] = Math.min(from[at - step] ?? 0, from[at] ?? 0, from[at + step] ?? 0)
}

/** The grey that this share of a box is no lighter than. */
function shadeIn({ width, height, pixels }: Bitmap, box: Box, share: number): number {
  const counts = new Uint32Array(WHITE + 1)
  let total = 0
  for (let y = Math.max(box.top, 0); y < Math.min(box.bottom, height); y += 2) {
    for (let x = Math.max(box.left, 0); x < Math.min(box.right, width); x += 2) {
      const grey = pixels[y * width + x] ?? WHITE
      counts[grey] = (counts[grey] ?? 0) + 1
      total += 1
    }
  }
  let seen = 0
  return counts.findIndex((count) => {
    seen += count
    return seen >= total * share
  })
}

export function isInk({ width, pixels }: Bitmap, x: number, y: number): boolean {
  return x >= 0 && x < width && (pixels[y * width + x] ?? WHITE) < INK
}

export function shapesIn(bitmap: Bitmap): Shape[] {
  const { width, height } = bitmap
  const rest = { width, height, pixels: bitmap.pixels.slice() }
  const shapes: Shape[] = []
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const shape = isInk(rest, x, y) && takeShape(rest, x, y)
      if (shape && sizeOf(shape) >= MIN_LETTER_PIXELS) shapes.push(shape)
    }
  }
  return shapes
}

/** Erases the ink that is connected to a pixel. */
function takeShape(bitmap: Bitmap, left: number, top: number): Shape {
  const shape = { left, top, right: left, bottom: top, area: 0 }
  const stack = [left, top]
  while (stack.length > 0) {
    const y = stack.pop() ?? 0
    const x = stack.pop() ?? 0
    if (!isInk(bitmap, x, y)) continue
    bitmap.pixels[y * bitmap.width + x] = WHITE
    shape.area += 1
    shape.left = Math.min(shape.left, x)
    shape.right = Math.max(shape.right, x + 1)
    shape.bottom = Math.max(shape.bottom, y + 1)
    stack.push(x, y - 1, x, y + 1, x - 1, y, x + 1, y)
  }
  return shape
}

export function sizeOf({ left, top, right, bottom }: Box): number {
  return Math.max(right - left, bottom - top)
}

/** The shapes of about the commonest size. */
export function lettersAmong(shapes: Shape[]): Shape[] {
  const usual = median(shapes.map(sizeOf))
  return shapes.filter((shape) => sizeOf(shape) > usual / 2 && sizeOf(shape) < usual * 3)
}

/** Makes light print on a filled band, such as a table's heading row, dark on white. */
export function clearBands(bitmap: Bitmap, letterSize: number): void {
  const { width, pixels } = bitmap
  for (const shape of shapesIn(bitmap)) {
    const { left, top, right, bottom, area } = shape
    const isLarge = right - left > 3 * letterSize && bottom - top > 1.3 * letterSize
    if (!isLarge || area < 0.65 * (right - left) * (bottom - top)) continue
    const fill = shadeIn(bitmap, shape, 0.5)
    const invert = (grey: number): number =>
      Math.min(WHITE, (WHITE * (WHITE - grey)) / (WHITE - fill))
    for (let y = top; y < bottom; y++) {
      const row = pixels.subarray(y * width + left, y * width + right)
      const start = row.findIndex((grey) => grey < INK)
      const band = row.subarray(start, row.findLastIndex((grey) => grey < INK) + 1)
      band.set(band.map(invert))
    }
  }
}

/** Erases the lines of a table, which the engine would take for letters or for a picture. */
export function eraseRules(bitmap: Bitmap, letterSize: number): void {
  const { width, pixels } = bitmap
  const original = pixels.slice()
  const reach = Math.max(2, Math.round(MAX_RULE_THICKNESS * letterSize))
  const isDark = (at: number): boolean => (original[at] ?? WHITE) < INK + 25

  /** `along` and `aside` are the steps to the next pixel on a line, and to the one beside it. */
  function eraseOn(first: number, count: number, along: number, aside: number, min: number): void {
    let length = 0
    for (let step = 0; step <= count; step++) {
      const end = first + step * along
      if (step < count && isDark(end)) length += 1
      else {
        for (let back = length >= min ? length : 0; back > 0; back--)
          erase(end - back * along, aside)
        length = 0
      }
    }
  }

  /** Takes the rule's blurred edges with it, and leaves a stroke that crosses it. */
  function erase(at: number, aside: number): void {
    let before = 1
    let after = 1
    while (before <= reach && isDark(at - before * aside)) before += 1
    while (after <= reach && isDark(at + after * aside)) after += 1
    if (before + after - 1 > reach) return
    for (let step = -before; step <= after; step++) pixels[at + step * aside] = WHITE
  }

  // A large letter has long strokes too, but is neither as large as a table nor as thin as a rule.
  for (const shape of shapesIn(bitmap)) {
    const { left, top, right, bottom } = shape
    const isThin = sizeOf(shape) > 15 * Math.min(right - left, bottom - top)
    if (!isThin && sizeOf(shape) < MIN_FRAME * letterSize) continue
    for (let y = top; y < bottom; y++)
      eraseOn(y * width + left, right - left, 1, width, MIN_RULE.across * letterSize)
    for (let x = left; x < right; x++)
      eraseOn(top * width + x, bottom - top, width, 1, MIN_RULE.down * letterSize)
  }
}
