// What the running dsh knows about itself and the binary cannot find out.

import { readFileSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'

/** @import { Agent, Context, Route } from './dsh.js' */

/**
 * Resolves once every row has loaded, and never if the boot fails, which dsh
 * reports itself. Nothing that loads may wait for it.
 * @param {Context} ctx
 */
export async function bootFinished(ctx) {
  // The loader counts this row as pending only after its apply has returned.
  await new Promise((resolve) => setImmediate(resolve))
  try {
    await ctx.get('loader')?.await?.()
  } catch {
    await new Promise(() => {})
  }
}

/**
 * The flags that make the binary read the config that this dsh was started with.
 * @param {Context} ctx
 */
export function launchFlags(ctx) {
  const flags = []
  const profile = ctx.baseUrl?.startsWith('file:') ? fileURLToPath(ctx.baseUrl) : ''
  if (basename(dirname(profile)) === 'profiles') {
    // These end up in suggested commands, where the usual home need not be named.
    const home = dirname(dirname(profile))
    if (process.env.DSH_HOME || home !== join(homedir(), '.dsh')) flags.push(`--home=${home}`)
    flags.push(`--profile=${basename(profile)}`)
  }
  const install = launcherPackage()
  if (install) {
    const { values } = parseArgs({ strict: false, options: { patch: { type: 'string', multiple: true } } })
    flags.push(`--dsh=${install}`, ...(values.patch ?? []).map((file) => `--patch=${file}`))
  }
  return flags
}

/** The directory of the dsh package, unless another program embeds dsh. */
function launcherPackage() {
  try {
    const dir = dirname(dirname(realpathSync(process.argv[1])))
    const { name } = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))
    return name === '@deepseek-ai/dsh' ? dir : undefined
  } catch {
    return undefined
  }
}

/**
 * The environment that dsh was started with. dsh has since copied .env files
 * into its own, which would make them outrank stored credentials in the child.
 * @param {Context} ctx
 */
export function launchEnv(ctx) {
  const launch = ctx.get('launchEnvironment')
  const inherited = (/** @type {string} */ name) => (launch?.get(name)?.source ?? 'process') === 'process'
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => inherited(name)))
}

/**
 * The model that an agent is running on, found as read_image finds it.
 * @param {Agent | undefined} agent
 * @returns {Partial<Route>}
 */
export function routeOf(agent) {
  return agent?.session.requestHeader()?.config ?? agent?.options ?? {}
}
