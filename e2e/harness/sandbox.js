// A throwaway directory in which dsh and dsh-vision run with a clean environment.

import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'

/** How long anything may take. It is only ever reached by a failing test. */
export const PATIENCE_MS = 120_000

/** The value of a variable that e2e/run sets, as an absolute path. */
export function requirePath(variable) {
  const path = process.env[variable]
  if (!path || !existsSync(path)) throw new Error(`${variable} must name an existing path; e2e/run sets it`)
  return realpathSync(path)
}

export class Sandbox {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-vision-e2e-')))
  home = join(this.root, 'dsh home')
  work = join(this.root, 'work')
  #running = new Set()

  constructor() {
    for (const dir of ['dsh home', 'work', 'user', 'tmp']) mkdirSync(join(this.root, dir))
    this.env = {
      PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
      HOME: join(this.root, 'user'),
      TMPDIR: join(this.root, 'tmp'),
      NO_COLOR: '1',
      DSH_TELEMETRY_DISABLED: '1',
    }
  }

  /** Writes a file, by default under the dsh home, and returns its path. */
  write(path, content) {
    const file = resolve(this.home, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content, { mode: 0o600 })
    return file
  }

  read(path) {
    return readFileSync(resolve(this.home, path), 'utf8')
  }

  /** Starts a process. `output` grows as it prints, and `done` gives its end. */
  start(program, args, { env, input } = {}) {
    const child = spawn(program, args, { cwd: this.work, env: { ...this.env, DSH_HOME: this.home, ...env } })
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => { output[name] += text })
    child.stdin.on('error', () => {}).end(input)
    const done = new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (code, signal) => resolve({ code: code ?? signal, ...output }))
    }).finally(() => this.#running.delete(started))
    const started = { child, output, done }
    this.#running.add(started)
    return started
  }

  /** Runs a process to its end. */
  async run(program, args, options) {
    const { child, done } = this.start(program, args, options)
    const timer = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS)
    return done.finally(() => clearTimeout(timer))
  }

  /** Node's arguments for running real dsh, cut off from the network. */
  static dshArgs(args) {
    const launcher = join(requirePath('DSH_INSTALL'), 'node_modules/@deepseek-ai/dsh/lib/bin.js')
    return ['--import', new URL('loopback.js', import.meta.url).href, launcher, ...args]
  }

  dsh(args, options) {
    return this.run(process.execPath, Sandbox.dshArgs(args), options)
  }

  async close() {
    for (const { child } of this.#running) child.kill('SIGKILL')
    await Promise.allSettled([...this.#running].map(({ done }) => done))
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 })
  }
}

/** Polls until `probe` returns something truthy, and returns that. */
export async function until(what, probe) {
  const deadline = performance.now() + PATIENCE_MS
  for (;;) {
    const value = await probe()
    if (value) return value
    if (performance.now() > deadline) throw new Error(`gave up waiting for ${what}`)
    await new Promise((resolve) => setTimeout(resolve, 25))
  }
}
