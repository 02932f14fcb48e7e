// Every word list of template induction.
import { wordSet } from '../document/display.ts'

// Page regions

const wordRegex = (words: string): RegExp =>
  new RegExp(`(?<![a-z])(?:${[...wordSet(words)].join('|')})(?![a-z])`)

export const BOILERPLATE_TAGS = wordSet('nav footer aside menu dialog')
export const BOILERPLATE_ROLES = wordSet(
  'navigation banner contentinfo complementary menu menubar dialog search',
)
export const BOILERPLATE_NAMES = wordRegex(`
  nav navbar navigation menu submenu megamenu mainmenu topnav subnav leftnav sidenav footer masthead sidebar
  breadcrumb breadcrumbs pagination pager cookie cookies ad ads advert advertisement sponsored sponsor
  dropdown toolbar navbox toc`)
// Beside an article these are noise too, though on their own they can be the data.
export const ASIDE_NAMES = wordRegex(`
  comment comments commentlist disqus share sharing social related recommended promo newsletter subscribe
  byline tags tools popular widget`)
/** The title of a list that only accompanies a page's data. */
export const ASIDE_TITLE =
  /\b(?:related|similar|recommend\w*|sponsored|nearby|recently|you (?:may|might)|also (?:like|bought|viewed)|see also)\b/i
/** Classes of a searched word that is marked in a result. */
export const HIGHLIGHT_CLASS = /highl|hilit|hit|match|keyword|term|query/i
/** Classes of an article's own captions and subheadings. */
export const CAPTION_CLASS = /caption|(?:cross|sub)-?head/i

// Field names, labels and links

/** Matches any one of the words, whole. Each may be a regex. */
function oneOf(words: string): RegExp {
  return new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`)
}

/** Names of values that cannot have a fraction, with their words joined by `_`. */
export const COUNT_NAME = oneOf(String.raw`
  (?:\w+_)?id (?!avg|average|mean)(?:[a-z]+_)?count rank position year
  (?:(?:total|num|number_of|no_of)_)?(?:reviews|comments|votes|views|likes|downloads|pages|seats|guests|stops)`)

/** Words in the names of fields that make a key, from the best to the worst. */
export const ID_WORD = oneOf('id sku ref reference')
export const CODE_WORD = oneOf(String.raw`code isbn gtin\d* docket identifier symbol iso`)
export const TITLE_WORD = oneOf('name title headline currency country')
export const SUBJECT_WORD = oneOf('number type url link flight room hotel product')
/** These change while the record stays the same, or say only where it stands in the list. */
export const CHANGING_WORD = oneOf(
  'rank position pos score price rate rating count total image updated status postal zip logo thumbnail section',
)
/** Field names that are believed to be a key even with only one or two records. */
export const KEY_NAME = oneOf('id sku isbn code url name title headline')

/** In the class of an element that is a label. */
export const LABEL_CLASS = /label|lbl|key|term|caption|head|title|name|bold/i

/** Labels of one thing's several prices. */
export const PRICE_LABEL =
  /^(?:was|now|from|rrp|msrp|net|gross|buy|sell|bid|ask)$|\b(?:price|total|subtotal|save|shipping|delivery|tax(?:es)?|vat|fees?|discount)\b/i

/** In the class of an element that holds a part of a price. */
export const PRICE_PIECE_CLASS = /price|amount|(?<![a-z])(?:dec|frac|cts?|su[pb]|small|raised|top)/i

/** Words of class names that say nothing of the value. */
export const GENERIC_CLASS_WORDS = wordSet(`
  views view field fields item items card list result results search entry content wrapper wrap container
  inner outer box block row col cell td div span el element ui js c o u value val data info text txt link
  lnk btn button label style font normal default main primary secondary small smaller large big medium
  bold strong light dark black white grey gray red green blue muted body copy sm md lg xs xl arial verdana
  left right top bottom center std standard plain regular icon fa common header head lbl ctl pnl file download accordion`)

/** In classes that are about looks, and so name no field. */
export const STYLE_CLASS =
  /margin|padding|float|clear|align|hide|hidden|tooltip|sprite|screen|sr-only|wrap$|nowrap|ellipsis|clamp/i

/** How the classes of build tools begin. */
export const GENERATED_CLASS =
  /^(?:css|sc|jsx|jss|svelte|emotion|astro|ember|yui|ng-tns|_ng\w+|makeStyles)[-_\d]/

/** Classes for a transient state. */
export const STATE_CLASS =
  /^(?:(?:is|has|js|no)-.*|.*(?:odd|even|alt|alternate|alternating)(?:[-_]?(?:row|item)\w*)?|(?:.*[-_])?(?:first|last|active|selected|current|hover|open|loaded|lazyloaded))$/i

/** The layout and utility classes of CSS frameworks. */
export const LAYOUT_CLASS =
  /^(?:clearfix|clear|cf|row|container|wrapper|inner|left|right|center|bold|small|large|block|flex|grid|hidden|relative|absolute|truncate|group|peer|sticky|fixed|inline|italic|underline|line-through|(?:upper|lower)case|capitalize|transition|border|rounded|shadow|ng-\w+|(?:col|span|[mp][trblxyse]?|[wh]|d|bg|fs|fw|gap|flex|grid|font|text|align|justify|items|float|pull|border|rounded|shadow|leading|hidden|visible|min|max|space|overflow|aspect|object|tracking|whitespace|inset|inline|opacity|cursor|ring|divide|shrink|duration|transition|line-clamp)-.*|-?(?:top|left|right|bottom|z|size)-\d+|(?:col|span|grid)_?\d+|.*[:/[].*)$/

/** Attributes whose value says what an element is. */
export const NAMING_ATTRIBUTE =
  /^(?:itemprop|itemtype|property|role|rel|name|headers|scope|data-(?:test|qa|cy|label|th|title|field).*)$/

/** Attributes whose value says how it looks. */
export const STYLE_ATTRIBUTE =
  /^(?:v?align|width|height|size|face|(?:bg)?color|border|cell\w+|(?:col|row)span|target|type)$/

/** Attributes that are never searched for a value. */
export const NO_DATA_ATTRIBUTE =
  /^(?:style|id|on\w+|width|height|size|(?:col|row)span|cell\w+|border|tabindex|d|viewbox|points)$/i

/** The text of a link to the next page. */
export const NEXT_TEXT =
  /^(?:go to |view |show )?(?:(?:the )?next(?: \d+)?(?: (?:page|results?|matches|hits|items|records|documents))?|older(?: posts| entries)?|more results|weiter|nächste(?: seite)?|(?:page )?suivante?|(?:página )?siguiente|próxim[ao](?: página)?|(?:pagina )?successiva|volgende(?: pagina)?|następna|далее|следующая|(?:trang )?(?:sau|tiếp(?: theo)?|kế tiếp)|[下后後]一?[页頁]|次へ|次のページへ?|다음)$/i

/** The text of a link that leads out of a list. */
export const NAVIGATION_TEXT = /^\W*(?:(?:back|return) to|(?:see|view|show) (?:all|more))\b/i

/** In its class or id. */
export const NEXT_CLASS = /(?:^|[-_])next(?:$|[-_]|page|link|btn|button)|[a-z]Next/i

/** In the class or id of a link to the next of something else. */
export const NOT_PAGING_CLASS = /carousel|slide|swiper|slick|owl-|gallery|calendar|month|post-nav|nav-next/i

/** Links that do something, rather than lead to more about the record. */
export const ACTION_TEXT =
  /^(?:add to|save|share|e-?mail|print|report|flag|reply|follow|like|compare|bookmark|cached|(?:find )?similar|translate|send)\b/i

/** In the name of an element that holds data, on a page with no other to compare. */
export const DATA_NAME = /title|name|price|address|rating|author|date|phone|brand|sku|description/i

/** In the name of a value that a page about one thing has, and the page of a list has not. */
export const SUBJECT_DATA_NAME = /price|address|city|location|rating|stars|phone|check.?in|brand|sku/i

/** Words that are left out of a collection's name. */
export const STOP_WORD =
  /^(?:the|a|an|of|for|and|in|on|to|at|by|from|your|welcome|home|page|www|com|list|\d.*)$/

/** Folders of a URL that say nothing of its records. */
export const NOT_A_TOPIC =
  /^(?:index|default|search|list|page|home|view|show|html|wiki|main|static|content|detail|results?)$/

/** Types of structured data that describe the site rather than the page. */
export const SITE_TYPE =
  /^(?:WebSite|WebPage|BreadcrumbList|Breadcrumb|Organization|SiteNavigationElement|ImageObject|WP\w+|OpenGraph page)$/

/** Classes of text that is meant for sorting scripts or screen readers. */
export const UNREAD_CLASSES = ['sortkey', 'sr-only', 'visually-hidden']

/** Marks an earlier value, such as the price before a sale. */
export const FORMER_WORD = /\b(?:was|old|prev|previous|former|before|strike|struck|yesterday)\b/i

/** Common headers with their English names. Field names are ASCII, and Chinese has no spelling in it. */
export const CHINESE_TERMS = `
  货币|貨幣|币种|幣別:currency 买入|買入:buy 卖出|賣出:sell 中间|中間:middle 现汇|即期:transfer 现钞|現鈔|现金|現金:cash
  汇率|匯率:rate 价格|價格|房价|票价|售价|单价:price 金额|金額:amount 数量|數量:quantity 名称|名稱|姓名:name
  标题|標題:title 日期:date 时间|時間:time 发布|發布:published 地址:address 电话|電話:phone 城市:city
  地区|地區:area 国家|國家:country 星级|星級:stars 评分|評分:rating 房型:room 类型|類型|类别|類別:type
  编号|編號|代码|代碼:code 序号|序號|排名:rank 航班:flight 航空公司:airline 起飞|起飛|出发|出發:departure
  到达|到達|抵达:arrival 机场|機場:airport 状态|狀態:status 作者:author 简介|簡介|描述:description
  备注|備註:note 品牌:brand 酒店|宾馆|賓館|飯店:hotel 早餐:breakfast 面积|面積:size 单位|單位:unit
  设施|設施:facilities 开业|開業:opened 装修|裝修:renovated 客房数|客房數|房间数:rooms 点评|评论|評論:reviews
  入住:checkIn 退房:checkOut`

/** A field with one of these words in its name is likely to be the page's `<h1>`. */
export const TITLE_FIELD_WORDS = 'title name model headline'
