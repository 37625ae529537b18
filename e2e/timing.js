// Times vision_describe inside real dsh against `dsh-vision ask` run directly, on
// one PNG and one loopback endpoint, and prints the medians in milliseconds.
//   DSH_INSTALL=DIR DSH_VISION=BINARY node e2e/timing.js IMAGE.png

import assert from 'node:assert/strict'
import { realpathSync } from 'node:fs'
import { Scene } from './harness/scene.js'

const CALLS = 41
const QUESTION = 'What does it show?'

const image = realpathSync(process.argv[2])
const median = (times) => Number(times.toSorted((a, b) => a - b)[times.length >> 1].toFixed(1))
const scene = await Scene.bridged({ after: () => {} })
try {
  scene.addPlugin(`export function apply(ctx) {
    ctx.on('tools/execute', async (call, next) => {
      const start = performance.now()
      return next().finally(() => console.error(performance.now() - start))
    })
  }`)
  const calls = Array.from({ length: CALLS }, (_, n) => ['vision_describe', { paths: [image], question: `${QUESTION} (${n})` }])
  const { results, stderr } = await scene.task(...calls)
  for (const result of results) assert.match(result, /^I see/)

  const direct = []
  while (direct.length < CALLS) {
    const start = performance.now()
    await scene.vision('ask', image, QUESTION, '--json', '--profile', 'headless')
    direct.push(performance.now() - start)
  }
  console.log(JSON.stringify({ calls: CALLS, plugin: median(stderr.trim().split('\n').map(Number)), direct: median(direct) }))
} finally {
  await scene.close()
}
