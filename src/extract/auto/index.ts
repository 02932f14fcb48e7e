import type { AutoKind } from '../../template/auto.ts'
import type { OpenPage } from '../open-page.ts'
import { readHotel } from './hotel/hotel.ts'
import { readProduct } from './product/product.ts'
import type { AutoValue } from './types.ts'

type Reader = (open: OpenPage) => Record<string, AutoValue> | undefined

const READERS: Record<AutoKind, Reader> = { product: readProduct, hotel: readHotel }

/** The values of the product or hotel that a page is about. Undefined for a page of another kind. */
export function readAuto(open: OpenPage, kind: AutoKind): ReturnType<Reader> {
  const read = READERS[kind]
  return open.page.kind === 'html' ? open.memo(read, () => read(open)) : undefined
}
