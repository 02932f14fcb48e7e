# yaml-language-server: $schema=../schema/template.schema.json
# Watches products in any number of shops, with no selectors. Put your own URLs under `start`.
name: price-watch
label: Price watch
schedule: "0 6 * * *"
discover:
  type: links
  start:
    - https://outdoor.example/products/trail-tent
    - https://laden.example/kaffee/espresso-1kg.html
    - https://loja.example/p/48213
  maxDepth: 0
extract:
  - collection: watched_products
    auto: product
tests:
  - file: pages/price-watch.html
    url: https://shop.example/backpack
    records:
      watched_products:
        - {
            name: Canvas Backpack,
            price: 59.9,
            currency: USD,
            sku: WG-001,
            gtin: "2000000000015",
            brand: Wayfarer,
            availability: InStock,
            image: https://shop.example/images/backpack.jpg,
          }
