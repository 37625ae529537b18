// Boots real dsh in a sandbox and reports the inputs it resolves for every model.

import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'

/** `status` is "ok", "degraded" (dsh booted and dropped something) or "boot-failed". */
export async function resolveModels(box, profile, env = {}) {
  const out = join(box.root, 'resolved.json')
  rmSync(out, { force: true })
  // Only the app's surface changes: headless runs no task, and web takes a free port.
  const patch = box.write(join(box.root, 'oracle.patch.yml'), JSON.stringify([
    { id: 'headless-startup', disabled: true },
    { id: 'headless-runner', disabled: true },
    { insert: [{ id: 'oracle-probe', name: new URL('probe.mjs', import.meta.url).href }] },
  ]))
  const webFlags = servesWeb(box, profile) ? ['--no-open', '--host', '127.0.0.1', '--port', '0'] : []
  const { code, stderr } = await box.dsh(['--profile', profile, '--patch', patch, ...webFlags], { env: { ...env, ORACLE_OUT: out } })

  if (code !== 0 || !existsSync(out)) {
    const errors = [{ source: 'boot', message: crashMessage(stderr) || `exit ${code}` }]
    return { status: 'boot-failed', profile, defaultModel: null, providers: {}, errors }
  }
  const seen = JSON.parse(box.read(out))
  return { status: seen.errors.length > 0 ? 'degraded' : 'ok', profile, ...seen }
}

function servesWeb(box, profile) {
  try {
    return JSON.parse(box.read(join('profiles', profile, 'package.json'))).dsh.profile.bundles.includes('@deepseek-ai/dsh-web-app')
  } catch {
    return profile === 'web'
  }
}

/** The message of a crash, without Node's source excerpt and stack. */
function crashMessage(stderr) {
  const lines = stderr.split('\n')
  const from = Math.max(0, lines.findIndex((line) => /^(\w*Error|dsh)\b.*: /.test(line)))
  const to = lines.findIndex((line, index) => index > from && /^(\s+at |\w*Error: )/.test(line))
  return lines.slice(from, to < 0 ? undefined : to).join('\n').trim()
}
