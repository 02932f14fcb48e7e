import type { AutoField, AutoKind } from '../../template/auto.ts'

/** Null where the page says that there is none, as with the price of what is sold out. Undefined where it is not known. */
export type AutoValue = string | number | null | undefined

/** What was read of an item, before its fields' types are applied. */
export type AutoValues<Kind extends AutoKind> = Record<AutoField<Kind>, AutoValue>
