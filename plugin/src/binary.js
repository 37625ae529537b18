// Finding and running dsh-vision. This uses Node's own spawn: ctx.subprocess
// hides the keys that the binary needs, and may run on another machine.

import { execFile } from 'node:child_process'
import { accessSync, constants, readFileSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { launchEnv, launchFlags } from './host.js'

/** @import { Context } from './dsh.js' */

const FILE_NAME = process.platform === 'win32' ? 'dsh-vision.exe' : 'dsh-vision'
const MAX_OUTPUT_BYTES = 64 << 20

/** The time allowed to a command that only reads or writes local files. */
export const LOCAL_TIMEOUT_MS = 30_000

/**
 * @typedef {object} RunOptions
 * @property {string[]} [operands] Arguments that are never read as flags.
 * @property {Uint8Array | string} [stdin]
 * @property {AbortSignal} [signal] Ends the process.
 * @property {number} [timeout] In milliseconds.
 */

export class Binary {
  #ctx
  #configured

  /**
   * @param {Context} ctx
   * @param {string} [configured] A path that replaces the search.
   */
  constructor(ctx, configured) {
    this.#ctx = ctx
    this.#configured = configured
  }

  /** Looks each time, so that installing or moving the binary needs no restart. */
  locate() {
    if (this.#configured) return [this.#configured].find(isExecutable)
    return [recordedPath()].find(isExecutable) ?? findOnPath()
  }

  /**
   * Runs a command with --json and returns its report, also when the news is bad.
   * @param {string[]} args
   * @param {RunOptions} [options]
   * @returns {Promise<any>}
   */
  async run(args, { operands = [], stdin, signal, timeout } = {}) {
    signal?.throwIfAborted()
    const file = this.locate()
    if (!file) {
      throw new Error(this.#configured
        ? `the row's "binary", ${this.#configured}, is not the absolute path of a program`
        : 'the dsh-vision binary was not found; put it on PATH, or run `dsh-vision bridge install` again')
    }
    const argv = [...args, '--json', ...launchFlags(this.#ctx), '--', ...operands]
    const options = { env: launchEnv(this.#ctx), signal, timeout, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true }
    /** @type {{ error: import('node:child_process').ExecFileException | null, stdout: string }} */
    const { error, stdout } = await new Promise((resolve) => {
      const child = execFile(file, argv, options, (error, stdout) => resolve({ error, stdout }))
      // A command that fails early closes its input; its report says why.
      child.stdin?.on('error', () => {}).end(stdin)
    })
    signal?.throwIfAborted()
    const report = parseReport(stdout)
    if (!report) throw new Error(`${file} gave no report (${error?.signal ?? error?.code ?? 'its output is not JSON'})`)
    if (report.error) throw new Error(report.error.message)
    return report
  }
}

/** The binary that a shell would run. */
export function findOnPath() {
  return (process.env.PATH ?? '').split(delimiter).map((dir) => join(dir, FILE_NAME)).find(isExecutable)
}

/** Where the binary was when `bridge install` wrote this copy of the plugin. */
function recordedPath() {
  try {
    return JSON.parse(readFileSync(new URL('../install.json', import.meta.url), 'utf8')).binary
  } catch {
    return undefined // a package manager installed this copy
  }
}

/**
 * A relative path is refused: it would run a file from whichever project is open.
 * @param {unknown} path
 */
function isExecutable(path) {
  if (typeof path !== 'string' || !isAbsolute(path)) return false
  try {
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

/** @param {string} text */
function parseReport(text) {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
