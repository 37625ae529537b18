/** @import { Context } from './dsh.js' */

/** @typedef {(message: string) => void} Log */

/**
 * Returns a log that says each thing once. It also writes to stderr, because
 * dsh keeps its own log in memory and shows it to nobody.
 * @param {Context} ctx
 * @returns {Log}
 */
export function createLog(ctx) {
  const said = new Set()
  let unloaded = false
  ctx.effect(() => () => { unloaded = true })
  return (message) => {
    if (unloaded || said.has(message)) return
    said.add(message)
    const line = `dsh-vision: ${message.replace(/\p{Cc}+/gu, ' ')}`
    ctx.logger.warn(line)
    process.stderr.write(`${line}\n`)
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error)
}
