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
 * @property {Record<string, { value: string, variable?: string, unused?: string, abridged?: boolean }>} settings
 * @property {ProfileReport[]} profiles Only the running one.
 */

/**
 * @typedef {object} ProfileReport
 * @property {boolean} ready The bridge is enabled and has an endpoint.
 * @property {string} [problem] Why the endpoint that it was given cannot be used.
 * @property {Pick<PageModel, 'route' | 'id' | 'state'>[]} models
 */

/**
 * @typedef {object} State Neither property is set for a bridge that is off or not set up.
 * @property {boolean} [ready]
 * @property {string} [fault] Why it does not work, though the user has not turned it off.
 */

// dsh resolves hundreds of models to fill one menu, so an answer is reused.
// A change to the settings file shows at once, and any other after this long.
const MAX_AGE_MS = 2000

export class Status {
  #binary
  #log
  /** @type {string | undefined} */
  #file
  /** @type {{ state: Promise<State>, stamp: string, answeredAt: number } | undefined} */
  #last

  /**
   * @param {Binary} binary
   * @param {Log} log
   */
  constructor(binary, log) {
    this.#binary = binary
    this.#log = log
  }

  /** @param {number} [maxAge] In milliseconds. */
  async ready(maxAge) {
    return (await this.state(maxAge)).ready === true
  }

  /**
   * Never rejects: a bridge that cannot be asked about has a fault.
   * @param {number} [maxAge] In milliseconds.
   */
  state(maxAge = MAX_AGE_MS) {
    const stamp = stampOf(this.#file)
    if (this.#last?.stamp !== stamp || performance.now() - this.#last.answeredAt > maxAge) {
      const last = { state: this.#ask(), stamp, answeredAt: Infinity }
      void last.state.then(() => { last.answeredAt = performance.now() })
      this.#last = last
    }
    return this.#last.state
  }

  /** Drops the remembered answer. */
  forget() {
    this.#last = undefined
  }

  /** @returns {Promise<State>} */
  async #ask() {
    try {
      /** @type {Report} */
      const { file, profiles: [{ ready, problem }] } = await this.#binary.run(['bridge', 'status'], { timeout: LOCAL_TIMEOUT_MS })
      this.#file = file
      if (problem) throw new Error(problem)
      return { ready }
    } catch (error) {
      const fault = messageOf(error)
      this.#log(`the bridge is off: ${fault}`)
      return { fault }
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
