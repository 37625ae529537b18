// Finding the images in messages, and replacing them with text.

/** @import { Block, ImageRef, Message, Session } from './dsh.js' */

/**
 * Every image in the messages, at any depth.
 * @param {(Partial<Message> | undefined)[]} messages
 * @returns {ImageRef[]}
 */
export function imagesIn(messages) {
  return messages.flatMap((message) => {
    if (!Array.isArray(message?.content)) return []
    return message.content.flatMap((block) => isImage(block) ? [block.attachment] : imagesIn([block]))
  })
}

/**
 * Every image that has been part of a conversation, compacted away or not.
 * @param {Session} session
 */
export function imagesOf(session) {
  const events = session.snapshotEvents?.() ?? session.events
  return imagesIn(events?.flatMap(({ data }) => [data, data?.message]) ?? session.deriveMessages())
}

/**
 * A copy of the messages with a marker in place of each image.
 * @template {Partial<Message>} T
 * @param {T[]} messages
 * @param {string | undefined} toolName None while the bridge has a fault.
 * @returns {T[]}
 */
export function withMarkers(messages, toolName) {
  return messages.map((message) => {
    if (!message.content || imagesIn([message]).length === 0) return message
    const content = message.content.map((block) =>
      isImage(block) ? { type: 'text', text: marker(block.attachment, toolName) } : withMarkers([block], toolName)[0])
    return { ...message, content }
  })
}

/**
 * The same bytes in every request, so that the provider's prompt cache holds.
 * @param {ImageRef} image
 * @param {string | undefined} toolName
 */
function marker({ attachmentId, name, width, height }, toolName) {
  const title = name ? `${JSON.stringify(name)}, ` : ''
  const advice = toolName
    ? `To learn what it shows, call ${toolName} with attachmentIds ["${attachmentId}"] and a specific question.`
    : 'The vision bridge is not working; `dsh-vision bridge status` tells the user why.'
  return `[Image: ${title}${width}x${height} px. You cannot see it directly. ${advice}]`
}

/**
 * @param {Block} block
 * @returns {block is Block & { attachment: ImageRef }}
 */
function isImage(block) {
  return block?.type === 'image' && block.attachment?.attachmentId !== undefined
}
