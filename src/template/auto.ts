// `auto: product` is short for a set of fields, each with a source such as `auto: product.price`.

const AUTO_FIELDS = {
  product: {
    name: {},
    price: { type: 'number', currency: 'currency' },
    currency: { type: 'currency' },
    sku: {},
    gtin: {},
    brand: { facet: true },
    availability: { facet: true },
    image: { type: 'url' },
  },
  hotel: {
    name: {},
    address: {},
    city: { facet: true },
    country: { facet: true },
    location: { type: 'geo' },
    stars: { type: 'number', facet: true },
    rating: { type: 'number' },
    phone: {},
    image: { type: 'url' },
  },
} as const

export type AutoKind = keyof typeof AUTO_FIELDS
export type AutoField<Kind extends AutoKind> = keyof (typeof AUTO_FIELDS)[Kind] & string
export type AutoSource = { [Kind in AutoKind]: `${Kind}.${AutoField<Kind>}` }[AutoKind]

export const autoKinds = Object.keys(AUTO_FIELDS) as [AutoKind]

export const autoSources = autoKinds.flatMap((kind) =>
  Object.keys(AUTO_FIELDS[kind]).map((name) => `${kind}.${name}`),
) as [AutoSource]

export function splitAutoSource(source: AutoSource): [kind: AutoKind, field: string] {
  return source.split('.') as [AutoKind, string]
}

export function listAutoRules(kind: AutoKind): [name: string, rule: { auto: AutoSource }][] {
  return Object.entries(AUTO_FIELDS[kind]).map(([name, properties]) => [
    name,
    { auto: `${kind}.${name}` as AutoSource, ...properties },
  ])
}
