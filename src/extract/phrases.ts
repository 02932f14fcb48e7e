// These phrases are only supporting evidence, so that the checks on a crawl also work in languages that are not listed.

/** A regex from lines of alternatives, which ` | ` or a line break separates. */
export const anyOf = (phrases: string): RegExp =>
  new RegExp(
    phrases
      .trim()
      .split(/ \| |\s*\n\s*/)
      .join('|'),
    'i',
  )

/** The heading of a page that is not there. */
export const NOT_FOUND = anyOf(String.raw`
  ^404\W*$ | error:? 404\b | ^404\W+(?:error|not found|page) | ^not found\W*$
  \b(?:page|product|item|article|listing) (?:was |is |could |can ?)?(?:not|n't) (?:be )?found
  \b(?:page|product|item) (?:does not|doesn't|no longer) exist
  (?:seite|artikel|produkt) (?:wurde )?nicht gefunden | (?:page|produit) (?:introuvable|non trouvée?)
  (?:p[aá]gina|produc?to) (?:no|não) encontrad | (?:pagina|prodotto) non trovat | pagina niet gevonden
  sidan (?:hittades inte|kunde inte hittas) | siden (?:blev ikke fundet|ble ikke funnet) | sivua ei löy
  nie znaleziono strony | strona nie (?:została znaleziona|istnieje) | stránka (?:nebyla )?ne?nalezena
  (?:страница|товар) не найден | сторінк[ау] не знайден | sayfa bulunamadı | halaman tidak ditemukan
  không tìm thấy trang | ไม่พบหน้า | الصفحة غير موجودة | [页頁]面(?:不存在|未找到) | 找不到(?:[页頁]面|网页|網頁)
  ページが見つかりません | 페이지를 찾을 수 없`)

/** Counts only where it replaces a record's name; elsewhere it may just mean "out of stock". */
export const WITHDRAWN =
  /\b(?:product|item|article|listing|offer|page|property|job) (?:is|has been) (?:no longer available|removed|discontinued)/i

/** What a program prints where it has failed, in a page or in JSON. */
export const ERROR = anyOf(String.raw`
  something went wrong | an (?:unexpected )?error (?:has )?occurred | (?:fatal|internal server|database) error
  uncaught \w*(?:exception|error) | traceback \(most recent | (?:could not|couldn't|unable to|failed to) load
  try again later | temporarily unavailable | (?:down for|under) maintenance | rate limit exceeded
  ein fehler ist aufgetreten | une erreur (?:est survenue|s'est produite) | (?:ha ocurrido|se produjo) un error
  произошла ошибка | "errors?"\s*:\s*(?:"[^"]|\{\s*"|\[\s*[{"]|true) | "success"\s*:\s*false | "timed_out"\s*:\s*true`)

/** What a program or its database prints in the place of the rest of an export. A footnote may mention errors too. */
export const CRASH = anyOf(String.raw`
  (?:fatal|parse|internal server|database) error\b | uncaught \w*(?:exception|error) | traceback \(most recent
  \b(?:error|exception):\s+(?!\W*\d).*\b(?:time ?out|timed out|cancel|connect|memory|deadlock|query|statement|line \d)
  \bsqlstate\b | \bora-\d{5} | \w\.\w+(?:exception|error)\b | maximum execution time | gateway time-?out | bad gateway`)

/** Some APIs call it an error that there is nothing to give. */
export const NOTHING_THERE =
  /not[ _]?found|\b404\b|\bno (?:results?|such|data|records?|match)|does not exist/i

/** The heading of a page that turns robots away. It is believed even of a page that was never read before. */
export const CHALLENGE = anyOf(String.raw`
  ^(?:just a moment|one moment,? please|access denied|too many requests|captcha|robot check)\W*$ | ^attention required!
  ^checking your browser | ^are you (?:a )?(?:human|robot) | ^(?:please )?verify (?:that )?you are (?:a )?human`)

/** A block, login or maintenance page. These words are common, so they count only on a page that has lost its content. */
export const BLOCKED = anyOf(String.raw`
  captcha | checking your browser | just a moment | attention required | access (?:is )?denied | forbidden
  \bblocked\b | are you (?:a )?(?:human|robot) | not a robot | verify (?:that )?you | unusual traffic
  too many requests | rate.?limit | maintenance | temporarily unavailable | try again | enable javascript
  \b(?:log|sign) ?in\b | unauthori[sz]ed | server error | loading
  zugriff verweigert | wartung | accès refusé | acceso denegado | mantenimiento | доступ (?:запрещ|огранич)
  验证 | 驗證 | 访问受限 | 维护 | メンテナンス`)

/** What a row or a page says of something that is still shown but no longer offered. */
export const SOLD_OUT = anyOf(String.raw`
  \bsold(?:\b|[_-]?out) | out[\s_-]?of[\s_-]?stock | unavailable | not available | no longer | fully booked
  discontinued | expired | cancell?ed | ausverkauft | ausgebucht | verkauft | nicht verfügbar | épuisé | vendu
  indispon[ií] | agotado | vendido | esaurito | esgotado | uitverkocht | slutsåld | wyprzedan | niedostępn
  нет в наличии | продан | tükendi | hết (?:hàng|phòng) | 售[罄完] | 缺货 | 满房 | 売り?切 | 満室 | 품절`)

/** The label of a button that adds to a list. "Show more" alone is as often a filter's or a description's. */
export const LOAD_MORE = anyOf(String.raw`
  ^\W*load more\W*$ | ^\W*(?:load|show|view|see) more (?:results|products|items|offers|hotels|flights)\W*$
  ^\W*mehr laden\W*$ | ^\W*charger plus\W*$ | ^\W*cargar más\W*$ | ^\W*carica altr[io]\W*$ | ^\s*加载更多`)
