export interface GeoPoint {
  lat: number
  lng: number
}

export type ScalarValue = string | number | boolean

/**
 * A typed value. A date is `2027-03-04`, a time `14:05:00`, and a datetime is in UTC, as
 * `2027-03-04T06:05:00.000Z`, so that each sorts as text.
 */
export type SingleValue = ScalarValue | GeoPoint
/** A list keeps the position of each match, so an item that is absent or unreadable is null. */
export type Value = SingleValue | (SingleValue | null)[] | null
export type Values = Record<string, Value>
