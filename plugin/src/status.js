// Whether the bridge is in service, as `dsh-vision bridge status` last said.

import { statSync } from 'node:fs'
import { LOCAL_TIMEOUT_MS } from './binary.js'
import { messageOf } from './log.js'

/** @import { Binary } from './binary.js' */
/** @import { Log } from './log.js' */
/** @import { PageModel } from './page.js' */

/**
 * @typedef {object} Report
 * @property {string} file The settings file.
 * @property {Record<string, { value: string, variable?: string }>} settings
 * @property {ProfileReport[]} profiles Only the running one.
 */

/**
 * @typedef {object} ProfileReport
 * @property {boolean} ready The bridge is enabled and has an endpoint.
 * @property {string} [problem] Why the endpoint that it was given cannot be used.
 * @property {Pick<PageModel, 'route' | 'id' | 'state'>[]} models
 */

// dsh resolves hundreds of models to fill one menu, so an answer is reused.
// A change to the settings file shows at once, and any other after this long.
const MAX_AGE_MS = 2000

export class Status {
  #binary
  #log
  /** @type {string | undefined} */
  #file
  /** @type {{ ready: Promise<boolean>, stamp: string, answeredAt: number } | undefined} */
  #last

  /**
   * @param {Binary} binary
   * @param {Log} log
   */
  constructor(binary, log) {
    this.#binary = binary
    this.#log = log
  }

  /**
   * Never rejects: a bridge that cannot be asked about is off.
   * @param {number} [maxAge] In milliseconds.
   */
  ready(maxAge = MAX_AGE_MS) {
    const stamp = stampOf(this.#file)
    if (this.#last?.stamp !== stamp || performance.now() - this.#last.answeredAt > maxAge) {
      const last = { ready: this.#ask(), stamp, answeredAt: Infinity }
      void last.ready.then(() => { last.answeredAt = performance.now() })
      this.#last = last
    }
    return this.#last.ready
  }

  /** Drops the remembered answer. */
  forget() {
    this.#last = undefined
  }

  async #ask() {
    try {
      /** @type {Report} */
      const { file, profiles: [{ ready, problem }] } = await this.#binary.run(['bridge', 'status'], { timeout: LOCAL_TIMEOUT_MS })
      this.#file = file
      if (problem) this.#log(`the bridge is off: ${problem}`)
      return ready
    } catch (error) {
      this.#log(`the bridge is off: ${messageOf(error)}`)
      return false
    }
  }
}

/**
 * A value that changes whenever the file does.
 * @param {string | undefined} file
 */
function stampOf(file) {
  if (!file) return 'unknown'
  try {
    const { ino, size, mtimeMs } = statSync(file)
    return `${ino} ${size} ${mtimeMs}`
  } catch {
    return 'absent'
  }
}
