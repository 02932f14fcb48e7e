import { type Element, isTag } from 'domhandler'
import { isBlock } from '../../../document/display.ts'
import { parentElement, siblingElement } from '../../../document/nodes.ts'
import type { Scope } from '../../../extract/records/scope.ts'
import { commonParent, elementsAbove } from '../../dom/ancestors.ts'
import type { ExampleSegmentation } from './segment-examples.ts'
import type { RecordHeads } from './similar-records.ts'
import { extractFeatures, featureRecall, siblingWindow } from './similarity.ts'

const NEIGHBOURS = 4
const MIN_TO_LIFT = 4

function positionPath(top: Element, head: Element): string {
  const steps = elementsAbove(head, top)
  return steps
    .map(
      (step) =>
        `${step.name} ${step.parent?.children.filter((peer) => isTag(peer) && peer.name === step.name).indexOf(step)}`,
    )
    .join()
}

/**
 * Two samples that lie in neighbouring items, at the same place in each, show those items to be the records,
 * whatever else in them looks alike. Unless the items are sections, with rows of their own.
 */
export function widenToItems(segmentation: ExampleSegmentation, regions: Scope[]): ExampleSegmentation {
  const [first, second] = segmentation.heads as [Element, Element]
  const parent = commonParent(first, second)
  const [top, next] = [first, second].map((head) => elementsAbove(head, parent).at(-1)) as [Element, Element]
  const height = elementsAbove(first, top).length
  const isNear = siblingWindow(top, -NEIGHBOURS, NEIGHBOURS).some(({ node }) => node === next)
  if (height === 0 || !isNear || top.name !== next.name || regions.some(({ node }) => node === top))
    return segmentation
  const isRow = (step: Element): boolean => {
    const peer = siblingElement(step, 'next')
    if (!isBlock(step) || step.name === 'td' || peer?.name !== step.name) return false
    const paths = [...extractFeatures(step, [0, 0], false).paths.values()]
    return featureRecall(paths, extractFeatures(peer, [0, 0], false)) > 0.85
  }
  const tops = segmentation.heads.map((head) => elementsAbove(head)[height])
  const isSame =
    positionPath(top, first) === positionPath(next, second) && tops.every((each) => each?.name === top.name)
  return isSame && !elementsAbove(first, top).some(isRow)
    ? { ...segmentation, heads: tops as Element[] }
    : segmentation
}

/** The whole items of a list, where the values that were asked for lie in a part of each. */
export function liftToParents(members: RecordHeads, regions: Scope[]): RecordHeads {
  const parents = members.sure.map(parentElement)
  const [first] = parents
  const isOwn = (parent: Element | undefined): boolean =>
    parent?.name === first?.name && regions.every(({ node }) => node !== parent)
  if (
    !first ||
    parents.length < MIN_TO_LIFT ||
    new Set(parents).size < parents.length ||
    !parents.every(isOwn)
  )
    return members
  const sure = parents as Element[]
  const all = new Set(sure)
  if (
    /^(?:body|html)$/.test(first.name) ||
    sure.some((parent) =>
      elementsAbove(parent)
        .slice(1)
        .some((above) => all.has(above)),
    )
  )
    return members
  return liftToParents(
    { sure, doubtful: new Set([...members.doubtful].flatMap((each) => parentElement(each) ?? [])) },
    regions,
  )
}
