/** A grey picture, row by row. 0 is black. */
export interface Bitmap {
  width: number
  height: number
  pixels: Uint8Array
}

/** In pixels. `right` and `bottom` lie just outside it. */
export interface Box {
  left: number
  top: number
  right: number
  bottom: number
}

export const WHITE = 255

/** Turned clockwise and scaled, on a white sheet that holds all of it. */
export function transformed(bitmap: Bitmap, degrees: number, scale = 1): Bitmap {
  if (degrees === 0 && scale === 1) return bitmap
  // Sampling between four pixels would skip some.
  if (scale <= 0.5) return transformed(halved(bitmap), degrees, scale * 2)
  const { width: across, height: down, pixels: source } = bitmap
  const cos = Math.cos((degrees * Math.PI) / 180)
  const sin = Math.sin((degrees * Math.PI) / 180)
  const width = Math.round((across * Math.abs(cos) + down * Math.abs(sin)) * scale)
  const height = Math.round((across * Math.abs(sin) + down * Math.abs(cos)) * scale)
  const pixels = new Uint8Array(width * height).fill(WHITE)
  for (let y = 0; y < height; y++) {
    const dy = (y - (height - 1) / 2) / scale
    for (let x = 0; x < width; x++) {
      const dx = (x - (width - 1) / 2) / scale
      const u = dx * cos + dy * sin + (across - 1) / 2
      const v = dy * cos - dx * sin + (down - 1) / 2
      if (u < 0 || v < 0 || u >= across - 1 || v >= down - 1) continue
      const at = Math.floor(v) * across + Math.floor(u)
      const above = mix(source[at], source[at + 1], u - Math.floor(u))
      const below = mix(source[at + across], source[at + across + 1], u - Math.floor(u))
      pixels[y * width + x] = mix(above, below, v - Math.floor(v)) + 0.5
    }
  }
  return { width, height, pixels }
}

function mix(one: number | undefined, other: number | undefined, share: number): number {
  return (one ?? WHITE) * (1 - share) + (other ?? WHITE) * share
}

function halved({ width: across, height: down, pixels: source }: Bitmap): Bitmap {
  const width = across >> 1
  const height = down >> 1
  const pixels = new Uint8Array(width * height)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = 2 * (y * across + x)
      const above = mix(source[at], source[at + 1], 0.5)
      pixels[y * width + x] = mix(
        above,
        mix(source[at + across], source[at + across + 1], 0.5),
        0.5,
      )
    }
  }
  return { width, height, pixels }
}

/** A part of a picture, with a white margin around it. */
export function cropped(bitmap: Bitmap, box: Box, margin: number): Bitmap {
  const width = box.right - box.left + 2 * margin
  const height = box.bottom - box.top + 2 * margin
  const pixels = new Uint8Array(width * height).fill(WHITE)
  const left = Math.max(box.left, 0)
  const right = Math.min(box.right, bitmap.width)
  for (let y = Math.max(box.top, 0); y < Math.min(box.bottom, bitmap.height); y++) {
    const row = bitmap.pixels.subarray(y * bitmap.width + left, y * bitmap.width + right)
    pixels.set(row, (y - box.top + margin) * width + left - box.left + margin)
  }
  return { width, height, pixels }
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.floor(values.length * share)] ?? 0
}

export function median(values: number[]): number {
  return percentile(values, 0.5)
}
