// The words by which pagers and search forms are recognised. Most only give a guess, which a trial then tests.

/** Matches a whole text that is one of these, each of which may be a regex. */
const whole = (list: string): RegExp => new RegExp(`^(?:${split(list)})$`, 'iu')
/** Matches a text that has one of these. */
const anyOf = (list: string): RegExp => new RegExp(split(list), 'iu')

function split(list: string): string {
  return list
    .trim()
    .split(/ \| |\s*\n\s*/)
    .join('|')
}

// Parameters. Their names are tested as `normalizeName` writes them.

export const normalizeName = (name: string): string => name.replace(/[\W_]/g, '').toLowerCase()

export const PAGE_PARAM = whole(`
  p | pg | pn | paged | (?:current|cur)?page(?:no|nr|num|number|index)? | seite | pagina | strona | sida | trang`)
export const OFFSET_PARAM = whole('(?:page|result)?offset | skip | start(?:index|row|at)? | from | first')
export const CURSOR_PARAM = anyOf('cursor | pagetoken | continuation | marker | ^(?:starting)?after(?:id)?$')
export const PAGE_SIZE_PARAM = whole(String.raw`
  (?:items|results|rows|hits)?(?:per|pro)(?:page|seite)? | (?:page)?size | pp | limit | rows | count | num | show | max\w*`)

/** Controls that say how results are shown or priced, and not which there are. */
export const DISPLAY_PARAM = anyOf(`
  sort | order | ^dir(?:ection)?$ | ^view | layout | display | ^format$ | ^lang | ^locale$ | radius | distance
  adult | child | infant | passenger | ^pax$ | guest | travell?er | ^(?:qty|quantity|nights)$ | ^trip(?:type)?$`)
/** The end of a period that is searched, as opposed to the end of a stay or a journey. */
export const PERIOD_END_PARAM = anyOf('^to | to(?:date)?$ | end | until | bis | hasta | max')
export const DATE_PARAM = anyOf(
  'date | ^day$ | datum | fecha | checkin | checkout | ^depart | ^return | ^arriv',
)

// Pagers

export const FIRST_TEXT = whole(`
  (?:go to )?first(?: page)? | erste(?: seite)? | première(?: page)? | primera | primeira | prima | eerste | 首[页頁] | 最初`)
export const LAST_TEXT = whole(`
  (?:go to )?last(?: page)? | letzte(?: seite)? | dernière(?: page)? | última | ultima | laatste | [末尾][页頁] | 最後`)
export const PREVIOUS_TEXT = whole(String.raw`
  (?:go to )?prev(?:ious)?(?: \d+)?(?: (?:page|results))? | newer(?: posts| entries)? | earlier \p{L}+ | zurück
  vorherige(?: seite)? | (?:page )?précédente? | anterior | precedente | vorige | poprzednia | назад | (?:trang )?trước
  [上前]一?[页頁] | 前へ | 이전`)
/** Beside the words for "next", these may lead on too. */
export const MORE_TEXT = anyOf(String.raw`
  ^(?:(?:load|show|view|see|get) (?:me )?(?:\d+ )?)?more(?: \p{L}+){0,2}(?: \d+)?$
  ^(?:load|show) (?:me )?(?:the )?(?:\d+ )?(?:next|others?|older|further|additional|remaining|rest)\b | ^(?:later|older|further) \p{L}+$
  ^(?:continue|forward)$ | ^(?:mehr|weitere)(?: \p{L}+){0,2}$ | ^(?:voir|afficher|charger) plus | ^plus de | ^(?:ver|mostrar|cargar|carregar) m[aá]i?s
  ^(?:carica|mostra) altr | ^(?:meer|toon meer|laad meer) | ^(?:visa|vis) (?:fler|mer) | ^pokaż więcej | ^показать ещ | ^xem thêm | 更多 | もっと見る | 더 ?보기`)
export const MORE_CLASS = /(?:load|show)[-_]?more|more[-_]?(?:btn|button|results)/i
/** On a button that often stands under a list, and does not lengthen it. */
export const TOOL_WORD = anyOf(String.raw`
  print | export | download | share | copy | \btop\b | close | accept | cookie | filter | sort | compare | reset | clear | refresh | \bmap\b
  \bless\b | \bback\b | drucken | nach oben | imprim | télécharg | descarg`)
export const YEAR = /^(?:19|20)\d\d$/
/** A property of a JSON response that is true if the list goes on. */
export const MORE_FLAG = /more|next|exceed|truncat|incomplete/i
export const PAGER_NAME = /pag(?:er|in|e-?(?:nav|links|numbers))|\bpages\b/i
export const CURRENT_CLASS = /current|active|selected/i
/** In the source of a page whose list grows as it is scrolled. */
export const SCROLL_SIGN = /IntersectionObserver|infinite|sentinel|onscroll|["']scroll["']/i

// Search forms

/** On the button, or in the name or action, of a form that only looks things up. */
export const SEARCH_WORD = anyOf(String.raw`
  search | find | look ?up | filter | query | results | \b(?:show|view|list|display|browse|go|get|check)\b | such | finden | anzeigen
  recherch | cherch | afficher | busca | consult | pesquis | cerca | zoek | s[öø]k | szukaj | hled | поиск | найти | tìm | 搜 | 查[询詢找] | 検索 | 검색`)
/** On a form that changes something. It is never submitted. */
export const ACTION_WORD = anyOf(String.raw`
  log ?(?:in|out|on) | sign ?(?:in|up|out) | regist | subscri | newsletter | contact | comment | feedback | \bsend\b | \bsave
  \bcart | basket | \bbuy\b | \border\b | \bcheckout\b | \bpay | \bbook\b | \breserve\b | donat | \bvote | delete | remove | cancel | \badd\b
  anmeld | bestell | warenkorb | kaufen | senden | löschen | panier | envoyer | acheter | supprimer | comprar | enviar | eliminar`)
/** The label of an option that stands for all the others, or for none yet. */
export const ANY_OPTION = anyOf(String.raw`
  ^\W*(?:all|any|every|both|please|select|choose|alle|bitte|tous|toutes|choisi\p{L}+|tod[oa]s|tutt[ei]|tất cả)(?!\p{L}) | ^\W*$ | 全部 | 不限 | 请选择 | すべて`)
/** The label of an option that puts the same results in another order. */
export const ORDER_OPTION = anyOf(String.raw`
  relevan | [ae]scending | \b(?:low|high) to\b | \b(?:newest|oldest|cheapest)\b | \bA ?(?:[-–]|to) ?Z\b | (?:auf|ab)steigend | croissant | per page`)
export const NO_RESULTS = anyOf(String.raw`
  \bno (?:\p{L}+ )?(?:results?|matches|records?)\b | \bno \p{L}+(?: \p{L}+)? (?:(?:were|was) )?(?:found|match\p{L}*|available)
  \bnothing (?:was )?(?:found|match\p{L}*) | (?<![\d.,])0 results | \bno \p{L}+s\b | \bkeine \p{L}+ | \baucune? \p{L}+ | \bno se (?:han )?encontr\p{L}+
  \bsin resultados | \bnenhum \p{L}+ | \bnessun \p{L}+ | \bgeen \p{L}+ | ничего не найдено | không tìm thấy | 没有找到 | 暂无 | 見つかりません`)

// Links

/** In the URL of a link that does something when it is followed. */
export const ACTION_URL =
  /cart|basket|wishlist|log-?(?:in|out)|sign-?(?:in|out)|delete|remove|unsubscribe|\b(?:add|vote|buy)\b/i
