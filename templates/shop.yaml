# yaml-language-server: $schema=../schema/template.schema.json
# A shop that shows 12 products, and the rest behind a "Load more" button. It needs Chromium.
name: shop
label: Wayfarer Goods
locale: en-US
fetch:
  render:
    actions:
      - { click: button.more, repeat: true }
discover:
  type: links
  start: http://127.0.0.1:4001/shop/
  maxDepth: 0
extract:
  - collection: products
    each: .product
    key: [sku]
    fields:
      sku: .sku
      name: h3
      price: { css: .price, type: number }
tests:
  - file: pages/shop.html
    records:
      products:
        - { sku: WG-001, name: Canvas Backpack, price: 59.9 }
        - { sku: WG-002, name: Steel Flask, price: 18 }
