// What shops write around prices, buttons and codes. `*_NAMES` are tested on the words of classes and ids.
import { anyOf, SOLD_OUT } from '../../phrases.ts'
import { compileLabels } from '../page/labelled.ts'

export const PRICE_NAMES =
  /price|\b(?:preis|prix|precio|prezzo|preco|prijs|pris|cena|pret|fiyat|hinta|prc|amount|cost|money)\b/

export const PRICE_LABEL =
  /^(?:price|preis|prix|precio|prezzo|preço|prijs|pris|cena|preț|fiyat|hinta|цена|ціна|giá|価格|价格|價格|가격)\W*$/i

export const ON_REQUEST = anyOf(`
  (?:call|ask|contact us|log ?in|sign in) (?:for|to see) (?:a |the )?pric | price (?:up)?on (?:request|application) | preis auf anfrage
  prix sur demande | consultar precio | precio a consultar | sob consulta | prezzo su richiesta | prijs op aanvraag | цена по запросу`)

/** Prices that no longer hold. */
export const FORMER_NAMES = anyOf(String.raw`
  \b(?:old|was|before|previous|prev|former|compare|rrp|msrp|uvp|strike\w*|striked?|crossed|barre|tachado|line ?through|slashed)\b
  (?:old|was|list|compare)price | price(?:old|was) | \blist price | \bprice (?:list|de)\b | \b(?:streich|alter? )preis`)
export const FORMER_LABEL = anyOf(String.raw`
  \b(?:was|rrp|msrp|srp|uvp|pvpr|prp|previous(?:ly)?|formerly|before|compare (?:at|to)|list price|old price|retail price|lowest price|starting price)\b
  \b(?:statt|vorher|bisher|ehemalig\w*|niedrigster|avant|au lieu de|ancien prix|prix (?:public|(?:de vente )?conseillé|barré|de référence)|consigliato|recomendado|antes|anterior|prima|listino|anziché)
  \b(?:adviesprijs|ord\.? ?pris|tidigare|førpris|před|původn|pôvodn|poprzedni|najniższa|vechi|eski) | старая | было | 原价 | 原價 | 定価 | 参考価格 | 希望小売 | 정가 | 소비자가 | giá (?:gốc|niêm yết)`)

/** Shops call a price regular both where it stands alone and where a lower one replaces it. */
export const REGULAR_NAMES =
  /\b(?:regular|original|orig|org|normal|standard|base|retail|full|initial|market)\b/
export const REGULAR_LABEL =
  /\b(?:reg(?:ular\w*|ulär\w*)?|original\w*|normal\w*|habituel|ursprünglich\w*|pvp|mrp)\b|běžn|bežn|^(?:de|van):?$|обычная|通常/i
export const CURRENT_NAMES =
  /\b(?:sales?|special|final|current|now|our|offer|promo\w*|actual|new|main|selling|reduced|discounted|best|deal|primary)\b|(?:sale|our|final|now|new)price|price(?:new|now|sale)|discount price/
export const CURRENT_LABEL = anyOf(String.raw`
  \b(?:now|sale|our price|your price|special|current|today|deal|jetzt|nur|aktuell\w*|angebot\w*|maintenant|ahora|agora|oferta|ora|nu)\b
  ^(?:por|voor):?$ | 现价 | 促销价 | 特価 | 販売価格 | 판매가 | 할인가`)

/** Amounts that are something else than the price: instalments, shipping, savings and extras. */
export const OTHER_NAMES = anyOf(String.raw`
  \b(?:instal+ments?|monthly|financ\w+|klarna|afterpay|affirm|parcel\w+|cuotas?|leasing|credit|raty)\b
  \b(?:shipping|delivery|postage|versand\w*|frete|envio|savings?|saved?|economy|coupon|voucher|cashback|bonus|points|warranty|insurance|deposit|eco ?(?:tax|part\w*)|filter|facet|estimate)\b`)
export const OTHER_BEFORE = anyOf(String.raw`
  \d ?[x×](?: (?:de|of|sem juros de))?$ | (?:payments?|instal+ments?|raten|mensualités|fois|cuotas|parcelas|rate|rat[ay]?)\b\D{0,25}$ | \d or more$ | ^buy \d+ for$
  \b(?:monthly|monatlich|mtl|financ\w+|finanzier\w+|leasing) | кредит | рассрочк | splátk | delbetal | trả góp | taksit | 月々 | 分期 | [+]$
  \b(?:shipping|delivery|postage|p&p|versand\w*|lieferung|livraison|frais de port|env[ií]o|frete|portes|entrega|spedizione|consegna|verzend\w*|dostaw\w+|wysyłk\w+|doprava|frakt|livrare|kargo)\b(?:(?!\bprice\b)\D){0,30}$
  доставк\D{0,25}$ | 送料\W*$ | 运费 | 運費 | 배송비 | 적립 | poštovn | vận chuyển
  \b(?:save|savings?|discount(?! price)|sparen|spar|ersparnis|économi\w+|ahorr\w+|economi\w+|poup\w+|risparmi\w*|bespaar\w*|oszczędz\w+|ušetříte)\b\W*(?:up to|of|de)?\W*$ | экономия | выгода | скидка\W*$ | 节省 | 立减
  \b(?:over|above|under|up to|bis zu|jusqu.à|hasta|spend|orders?|worth|deposit|pfand|coupon|voucher|warranty|protection|gift wrap\w*|dont|éco-?part\w*|subtotal|estimate|starting bid)\b\W*(?:of|plan|from)?\W*$`)
export const OTHER_AFTER = anyOf(String.raw`
  ^\W*(?:\/|per|a|pro|im|par|al|por|ao|na|в|p\/)\s?(?:mo|mth|month|week|wk|monat|mois|mes|mês|mese|maand|mån|mies|měs|lun[aă]|tháng|ay\b|мес|月|월) | ^\W*(?:monthly|mtl|monatl|měsíčně|mesačne|miesięcznie|mensil|mensua|mensa|taksit|p\.?m\b|\/ ?m$)
  ^ ?[x×] ?\d | ^ ?(?:sem juros|sin inter[eé]s) | ^ ?(?:for |de |di |in )?(?:shipping|delivery|postage|versand|livraison|env[ií]o|frete|spedizione|verzend)
  ^ ?(?:off|discount|savings?|cashback|gift card|deposit|pfand|rabatt|gespart|günstiger|de (?:réduction|remise|descuento|desconto)|di sconto|korting|d'éco|or more)\b`)

/** The price of a kilogram or a litre. It is the price only where the page has no other. */
export const UNIT_NAMES = /\b(?:unit price|price (?:per )?unit|per unit|price per|ppu|grundpreis)\b/
export const UNIT_BEFORE =
  /\b(?:unit price|price per|grundpreis|prix au|precio por)\b|\d ?(?:k?g|m?l|m) ?=\W*$/i
export const UNIT_AFTER =
  /^[\s*)]*(?:\/|per|pro|je|par|le|au|por|al|za|за)\s?[\d.,]*\s?(?:k?g|kilo\w*|[mc]?l|lit\w+|lb|(?:fl\.? ?)?oz|ounce|count|m[²2]?|met\w+|sq|wash|кг|л|г)(?![a-zа-я])/i

/** Prices that most buyers do not pay: without tax, for members, or converted. */
export const CONDITIONAL = anyOf(String.raw`
  \b(?:e(?:x[ck]?|ksk)l?\.?|excluding|without|ohne|zzgl\.?|sin|sem|senza|br?ez|be|ilma|uten|fără|fara) ?(?:\d+ ?% )?(?:vat|tax|gst|mwst|ust|btw|iva|dph|moms|mva|tva|pdv|ddv|pv[mn]|km)
  \b(?:netto|ht|hors taxes?|iva esclusa|members?|club|loyalty|subscri\w+|approx\w*|circa|environ|used|refurbished)\b | без (?:ндс|ддс|пдв) | χωρίς φπα | áfa nélkül | nettó | kdv hariç | veroton | 税抜 | 税別`)

/** What may follow an amount as a note on it: a unit, a period, or the tax. */
export const TRAILING_NOTE = anyOf(String.raw`
  ^\W*(?:\/|(?:per|pro|par|por|a) )\s?[\d.,]*\s?[^\s,)]+ | ^\W*(?:off|each|monthly|mtl|sem juros|sin inter[eé]s|ht|ttc|netto|brutto)\b
  ^\W*(?:ex|in[ck]|with|zzgl|ohne|bez|sin|sem|con|com|s)\w*\.? (?:\d+ ?% )?(?:vat|tax|gst|mwst|ust|btw|iva|dph|moms|tva|pdv)`)
export const SAVING = /^[-–−]|\b(?:sav|spar|off\b|ahorr|econom|risparm|bespaar)|économ|эконом|выгод/i
export const RANGE_LINK = /^(?:[-–—~]|to|bis|à)$/

export const BUY = anyOf(String.raw`
  \badd(?: item)? to (?:my |your |shopping )?(?:cart|bag|basket|trolley|order) | ^buy\b | ^(?:pre-?)?order(?: now)?$ | ^purchase | ^start order | (?:place|make)(?: an?)? (?:bid|offer)
  in den (?:warenkorb|einkaufswagen) | zum warenkorb | kaufen$ | bestellen$ | au panier | ^acheter | ^commander | (?:añadir|agregar|adicionar) (?:al?|ao|à) | ^comprar?\b
  al carrello | ^acquista | in (?:de |het )?winkel(?:wagen|mand) | aan winkelwagen | do koszyka | ^kup(?:i|uję| teraz)?$ | do košíku | do košíka | ^k[oú]u?pi[tť] | kosárba | [iî]n co[sș]\b
  (?:i|till) (?:varu|kund)(?:korg|vagn) | i (?:handle|indkøbs)?kurv | ^k[öø]p\b | ^kjøp | ostoskoriin | ostukorvi | į krepšelį | grozam | u ko[sš]aricu | u korpu | v košarico | sepete ekle | στο καλάθι
  в корзину | ^купить | ^купити | в кошик | до кошика | в количката | (?:vào|thêm) giỏ | mua ngay | keranjang$ | ใส่ตะกร้า | (?:إلى|الى|لل) ?(?:ال)?سلة | לסל
  加入购物[车袋] | 加入購物車 | 立即[购購][买買] | (?:カート|かご|カゴ)[にへ](?:入れる|追加) | 購入(?:する|手続き) | 장바구니 ?담기 | 구매하기 | 바로 ?구매`)
export const BUY_NAMES =
  /\badd ?(?:to|2) ?(?:cart|bag|basket)|\b(?:buy (?:now|button|btn)|(?:btn|button) (?:buy|cart)|atc)\b/

export const OUT_OF_STOCK = new RegExp(
  `${SOLD_OUT.source}|${
    anyOf(`
  not in stock | no stock | ^0 (?:in stock|available|left) | in stock: no$ | ^coming soon$ | (?:notify|email|alert) me when | back in stock soon | listing (?:has|was) ended | nicht (?:mehr )?(?:lieferbar|vorrätig|auf lager|erhältlich|verfügbar) | vergriffen
  rupture | (?:plus|non|pas) disponible | hors stock | sin (?:stock|existencias) | no (?:está )?disponible | fuera de stock | sem (?:estoque|stock) | fora de estoque | avise-me | non (?:è )?disponibile
  niet (?:meer )?(?:op voorraad|leverbaar|beschikbaar) | slut i lager | (?:ej|inte) i lager | udsolgt | utsolgt | ikke på lager | loppuunmyyty | ei varastossa | läbi müüdud | pole (?:laos|saadaval) | otsas
  brak (?:w magazynie|towaru|na stanie) | vyprod[aá]n | vypredan | není skladem | nedostupn | elfogyott | nincs (?:raktáron|készleten) | epuizat | rasprodan | nema na | stokta yok | εξαντλ | μη διαθέσιμ
  нет на складе | не в наличии | закончился | нема[єе]? в наявності | изчерпан | stok habis | สินค้าหมด | غير متوفر | نفد | אזל | 无货 | 缺貨 | 已下架 | 在庫(?:切れ|なし|がありません) | 完売 | 品切`)
      .source
  }`,
  'i',
)
export const IN_STOCK = anyOf(String.raw`
  \bin[ -]stock | ^available\b | \bonly \d+ left | \d+ available | ready to ship | auf lager | lieferbar | vorrätig | sofort verfügbar | en stock | ^disponib | ^disponível | em (?:estoque|stock) | hay existencias
  op voorraad | i lager | på lager | varastossa | ^laos | ^dostępny | w magazynie | skladem | skladom | na sklade | raktáron | [iî]n stoc | stokta | в наличии | в наявності | còn hàng | 有货 | 现货 | 現貨 | 在庫あり`)
/** What may be unavailable while the product itself is not. */
export const NOT_THE_PRODUCT = anyOf(String.raw`
  ^(?!.*\b(?:online|this item|this product)\b).*\b(?:stores?|pick ?up|collect\w*|deliver\w*|ship\w*|filiale?|markt|magasin|tienda|loja)\b
  \b(?:if|when an?|sizes?|colou?rs?|options?|images?|videos?|chat|reviews?|manufacturer|payments?|coupons?|codes?|session|financ\w+|for this|größe|taille|talla|tamanho)\b | \?$
  \bsold(?![ _-]?out|\W*$) | \d.*\bsold$ | \b(?:vend(?:u|ido)|verkauft)(?!$) | \d.*(?:vend|verkauft|продан) | продан\S*.+\d | cancel | no longer (?!avail|in stock|sold|made|for sale)`)
export const STOCK_LABEL = /availab|stock|verfügbar|disponib|наличи/i

export const SKU_LABEL = compileLabels(String.raw`
  sku(?: (?:code|id|number|no))? | asin | (?:item|product|article|art|stock|catalog(?:ue)?|cat|style|web|ad|listing|post)\.?[ -]?(?:code|number|no|nr|id|ref|(?=#))
  ref(?:erence)?(?: (?:no|number|code))? | code(?= ?[:#]|$) | (?:artikel|bestell|produkt)-?(?:nummer|nr) | r[ée]f(?:érence|erencia|erência)?(?: produit| article)? | code (?:article|produit)
  c[óo]d(?:igo|ice)?\.?(?: d[eo]l?)?(?: (?:produc?to|prodotto|art[ií]c[uo]lo|produs|web))? | artikelcode | varenummer | varenr | tuote(?:numero|koodi) | tootekood | prekės kodas
  k[oó]d(?: (?:produktu|towaru|zboží|tovaru))? | nr\.? (?:ref|katalogowy|produktu|artykułu) | indeks | cikkszám | [sš]ifra(?: (?:proizvoda|artikla))? | (?:ürün|stok) kodu | κωδικός(?: προϊόντος)?
  артикул | арт | код(?: товар[ау]| продукта)? | mã (?:sản phẩm|sp) | รหัสสินค้า | מק"ט | 商品(?:编号|編號|番号|コード) | [货貨]号 | 品番 | 상품 ?(?:번호|코드)`)
export const GTIN_LABEL = compileLabels(String.raw`
  (?:(?:k[oó]d|c[óo]digo|code|codice) )?(?:ean|gtin|upc|isbn|jan)(?:[ -]?(?:8|1[234]|code|kód|コード))?(?: ?\/ ?(?:ean|gtin|upc))? | barcode | c[óo]digo de barras | code-barres? | штрих-?код`)
export const BRAND_LABEL = compileLabels(`
  (?:brand(?: name)?|manufacturer|vendor|marke|hersteller|marque|marca|fabricante|merk|marka|producent|značka|výrobce|výrobca|märke|varumärke|márka|бренд|производитель|виробник|品牌|ブランド|メーカー|브랜드)(?= ?[:：]|$)`)
