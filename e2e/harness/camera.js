// An MCP server on stdio whose one tool returns a yellow screenshot.

import { createInterface } from 'node:readline'
import { png } from './png.js'

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const results = {
    'initialize': { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'camera', version: '1' } },
    'tools/list': { tools: [{ name: 'shoot', description: 'Take a screenshot', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'image', mimeType: 'image/png', data: png('yellow').toString('base64') }] },
  }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }))
}
