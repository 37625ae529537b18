// One-colour PNGs, so that an answer about an image can come from its pixels.

import { crc32, deflateSync, inflateSync } from 'node:zlib'

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex')
const COLOURS = { red: [220, 40, 40], green: [40, 160, 70], blue: [40, 90, 220], yellow: [240, 200, 30] }

export function png(colour, width = 240, height = 160) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]) // 8-bit RGB
  header.writeUInt32BE(width, 0)
  header.writeUInt32BE(height, 4)
  const row = Buffer.from([0, ...Array(width).fill(COLOURS[colour]).flat()])
  const pixels = deflateSync(Buffer.concat(Array(height).fill(row)))
  return Buffer.concat([SIGNATURE, chunk('IHDR', header), chunk('IDAT', pixels), chunk('IEND', Buffer.alloc(0))])
}

/** Names the colour of the first pixel, which no PNG filter changes. */
export function colourOf(image) {
  if (!image.subarray(0, 8).equals(SIGNATURE)) return 'unknown'
  const parts = []
  for (let at = 8; at < image.length; at += image.readUInt32BE(at) + 12) {
    if (image.toString('latin1', at + 4, at + 8) === 'IDAT') parts.push(image.subarray(at + 8, at + 8 + image.readUInt32BE(at)))
  }
  const first = inflateSync(Buffer.concat(parts)).subarray(1, 4)
  return Object.keys(COLOURS).find((name) => first.equals(Buffer.from(COLOURS[name]))) ?? 'unknown'
}

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)])
  bytes.writeUInt32BE(data.length, 0)
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4)
  return bytes
}
