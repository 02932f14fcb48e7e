// Pages in the manner of common shop software, without their structured data, so that only the visible page is read.
import t from 'tap'
import { cards, framed, readItem } from './support.ts'

const pages = {
  'both price blocks in the page, one hidden by a style sheet': `<p class="product__text">Ridge</p>
    <div class="product__title"><h1>Trail Tent</h1><a href="/p/trail-tent"><h2 class="h1">Trail Tent</h2></a></div>
    <p class="product__sku"><span class="visually-hidden">SKU:</span>TT-200</p>
    <div class="price price--large price--on-sale price--show-badge"><div class="price__container">
      <div class="price__regular"><span class="visually-hidden">Regular price</span><span class="price-item price-item--regular">$79.00 USD</span></div>
      <div class="price__sale"><span class="visually-hidden">Regular price</span><span><s class="price-item price-item--regular">$99.00 USD</s></span>
        <span class="visually-hidden">Sale price</span><span class="price-item price-item--sale">$79.00 USD</span></div>
      <small class="unit-price caption hidden"><span>Unit price</span><span>/</span></small></div>
      <span class="badge price__badge-sale">Sale</span><span class="badge price__badge-sold-out">Sold out</span></div>
    <div class="product__tax"><a href="/policies/shipping">Shipping</a> calculated at checkout.</div>
    <fieldset><label>S<span class="visually-hidden">Variant sold out or unavailable</span></label></fieldset>
    <button name="add"><span>Add to cart</span></button>`,
  'prices repeated for screen readers': `<div class="summary"><h1 class="product_title">Trail Tent</h1>
    <p class="price"><del aria-hidden="true"><span class="amount"><bdi><span>$</span>99.00</bdi></span></del>
      <span class="screen-reader-text">Original price was: $99.00.</span><ins><span class="amount"><bdi><span>$</span>79.00</bdi></span></ins>
      <span class="screen-reader-text">Current price is: $79.00.</span></p><p class="stock in-stock">12 in stock</p>
    <button name="add-to-cart" value="512" class="single_add_to_cart_button">Add to basket</button>
    <div class="product_meta"><span class="sku_wrapper">SKU: <span class="sku">TT-200</span></span><span>Category: <a href="/tents">Tents</a></span></div></div>`,
  'a button that is disabled until a script runs, and tier prices': `<h1 class="page-title"><span class="base">Trail Tent</span></h1>
    <div class="product-info-price"><div class="price-box price-final_price">
      <span class="special-price"><span class="price-container price-final_price"><span class="price-label">Special Price</span><span data-price-type="finalPrice"><span class="price">$79.00</span></span></span></span>
      <span class="old-price"><span class="price-container price-final_price"><span class="price-label">Regular Price</span><span data-price-type="oldPrice"><span class="price">$99.00</span></span></span></span></div>
      <div class="stock available"><span>In stock</span></div><div class="product attribute sku"><strong>SKU</strong><div class="value">TT-200</div></div></div>
    <ul class="prices-tier"><li>Buy 3 for <span class="price">$75.00</span> each and <b>save 5%</b></li></ul>
    <button class="action tocart" disabled><span>Add to Cart</span></button>`,
  'a list of facts above the price': `<h1>Trail Tent</h1><ul class="list-unstyled"><li>Brand: <a href="/ridge">Ridge</a></li><li>Product Code: TT-200</li><li>Reward Points: 400</li><li>Availability: In Stock</li></ul>
    <ul class="list-unstyled"><li><span style="text-decoration: line-through;">$99.00</span></li><li><h2>$79.00</h2></li><li>Ex Tax: $65.00</li><li>Price in reward points: 400</li><li>10 or more $70.00</li></ul>
    <button id="button-cart">Add to Cart</button>`,
  'the buy box before the heading, and the code far below': `<div id="rightCol"><span class="a-price"><span class="a-offscreen">$79.00</span></span><div>$5.99 delivery</div>
    <div id="availability">Only 3 left in stock - order soon.</div><input type="submit" id="add-to-cart-button" value="Add to Cart"></div>
    <div id="centerCol"><h1><span id="productTitle">Trail Tent</span></h1><table><tr><td>List Price:</td><td><span class="a-text-strike">$99.00</span></td></tr>
    <tr><td>Price:</td><td><span id="priceblock_ourprice">$79.00</span> <span id="ourprice_shippingmessage">&amp; FREE Shipping</span></td></tr><tr><td>You Save:</td><td class="a-color-price">$20.00 (20%)</td></tr></table>
    <a href="/offers/1">New (4) from <span class="a-color-price">$74.10</span></a></div>
    <ul>${'<li>A feature</li>'.repeat(80)}<li><span>ASIN &rlm; : &lrm;</span><span>TT-200</span></li></ul>`,
  'utility classes only': `<h1 class="text-3xl">Trail Tent</h1><div class="flex gap-2"><span class="text-2xl font-bold">$79.00</span><span class="text-gray-400 line-through">$99.00</span></div>
    <p class="text-sm">or 4 payments of $19.75</p><p class="text-xs">Ref. TT-200</p><div class="overflow-hidden hidden md:block"><button class="bg-black disabled:opacity-50">Add to bag</button></div>`,
  'a logo as the first heading, and the price in a sidebar': `<h1 class="logo"><a href="/">Outdoor</a></h1><div><h2 class="product-name">Trail Tent</h2><p>Stock code TT-200</p></div>
    <aside><div class="price">$79.00</div><a class="btn" href="/cart?add=7">Buy now</a></aside>`,
}

for (const [kind, html] of Object.entries(pages))
  t.test(kind, async (t) => {
    const page = framed(html + cards(), '<title>Trail Tent - Outdoor</title>')
    t.match(readItem('product', page), {
      name: /^Trail Tent$/,
      price: 79,
      currency: 'USD',
      sku: /^TT-200$/,
      availability: 'InStock',
    })
  })
