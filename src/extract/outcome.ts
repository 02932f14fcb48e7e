import type { DeadPager, Rejection } from './types.ts'

/** How many rows a fault has cost, as against those that the template leaves out on purpose. */
export function countDroppedRows(rejections: Rejection[] = []): number {
  return rejections.filter(({ cause }) => cause !== 'excluded' && cause !== 'otherPage').length
}

export function describeDeadPager({ what }: DeadPager): string {
  return `\`next\` matches ${what}, which cannot be followed. Point it at a real link, give it a \`counter\` or \`sendAs\`, or count the pages with a \`sequence\``
}
