#!/usr/bin/env node
// Prints, as JSON, what real dsh makes of a home. It boots on a copy, offline.
//   DSH_INSTALL=DIR node e2e/oracle/oracle.mjs [PROFILE] --home DIR [--env NAME=VALUE]...
// Exits 0 when the status is "ok", 1 when it is "degraded" or "boot-failed".

import { cpSync, realpathSync } from 'node:fs'
import { join, relative } from 'node:path'
import { parseArgs } from 'node:util'
import { requirePath, Sandbox } from '../harness/sandbox.js'
import { resolveModels } from './resolve.mjs'

const { values, positionals: [profile = 'headless'] } = parseArgs({
  allowPositionals: true,
  options: { home: { type: 'string' }, env: { type: 'string', multiple: true, default: [] } },
})
if (!values.home || !process.env.DSH_INSTALL) {
  console.error('usage: DSH_INSTALL=DIR oracle.mjs [PROFILE] --home DIR [--env NAME=VALUE]...')
  process.exit(2)
}
const source = realpathSync(values.home)
const install = requirePath('DSH_INSTALL')
const env = Object.fromEntries(values.env.map((pair) => pair.split(/=(.*)/s, 2)))

const box = new Sandbox()
try {
  const skipped = ['sessions', 'attachments', join('profiles', 'node_modules')]
  // Following links keeps dsh from writing through one into the original.
  cpSync(source, box.home, { recursive: true, dereference: true, filter: (path) => !skipped.includes(relative(source, path)) })
  const result = await resolveModels(box, profile, env)
  console.log(JSON.stringify(result, null, 2).replaceAll(box.home, '$DSH_HOME').replaceAll(install, '$DSH_INSTALL'))
  process.exitCode = result.status === 'ok' ? 0 : 1
} finally {
  await box.close()
}
