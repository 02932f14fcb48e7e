import Type, { type Static, type TObject, type TProperties, type TString } from 'typebox'

/** An object that refuses unknown properties. */
export function StrictObject<Properties extends TProperties>(
  properties: Properties,
  description?: string,
): TObject<Properties> {
  return Type.Object(properties, { additionalProperties: false, ...(description && { description }) })
}

export function Text(description: string): TString {
  return Type.String({ minLength: 1, description })
}

export const Scalar = Type.Union([Type.String(), Type.Number(), Type.Boolean()])
export type Scalar = Static<typeof Scalar>

/** The values that discovery filled into one request. */
export type Params = Record<string, Scalar>
