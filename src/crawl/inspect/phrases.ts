// Words are only ever one sign among others. No judgement of many pages depends on knowing their language.

const anyOf = (phrases: string): RegExp =>
  new RegExp(
    phrases
      .trim()
      .split(/\s*[|\n]\s*/)
      .join('|'),
    'iu',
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

/** The heading or the whole text of a page that stands in front of the real one. */
export const BLOCKED = anyOf(String.raw`
  captcha | checking your browser | just a moment | attention required | access (?:is )?denied | forbidden
  \bblocked\b | are you (?:a )?(?:human|robot) | not a robot | verify (?:that )?you | unusual traffic
  too many requests | rate.?limit | maintenance | temporarily unavailable | try again | enable javascript
  \b(?:log|sign) ?in\b | unauthori[sz]ed | "error | server error | loading
  zugriff verweigert | wartung | accès refusé | acceso denegado | mantenimiento | доступ (?:запрещ|огранич)
  验证 | 驗證 | 访问受限 | 维护 | メンテナンス`)

/** What a row or a page says of something that is still shown but no longer offered. */
export const SOLD_OUT = anyOf(String.raw`
  \bsold(?:\b|[_-]?out) | out[\s_-]?of[\s_-]?stock | unavailable | not available | no longer | fully booked
  discontinued | expired | cancell?ed | ausverkauft | ausgebucht | verkauft | nicht verfügbar | épuisé | vendu
  indispon[ií] | agotado | vendido | esaurito | esgotado | uitverkocht | slutsåld | wyprzedan | niedostępn
  нет в наличии | продан | tükendi | hết (?:hàng|phòng) | 售[罄完] | 缺货 | 满房 | 売り?切 | 満室 | 품절`)
