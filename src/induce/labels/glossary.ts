// Field names are ASCII, and Chinese has no spelling in it.
const TERMS = `
  货币|貨幣|币种|幣別:currency 买入|買入:buy 卖出|賣出:sell 中间|中間:middle 现汇|即期:transfer 现钞|現鈔|现金|現金:cash
  汇率|匯率:rate 价格|價格|房价|票价|售价|单价:price 金额|金額:amount 数量|數量:quantity 名称|名稱|姓名:name
  标题|標題:title 日期:date 时间|時間:time 发布|發布:published 地址:address 电话|電話:phone 城市:city
  地区|地區:area 国家|國家:country 星级|星級:stars 评分|評分:rating 房型:room 类型|類型|类别|類別:type
  编号|編號|代码|代碼:code 序号|序號|排名:rank 航班:flight 航空公司:airline 起飞|起飛|出发|出發:departure
  到达|到達|抵达:arrival 机场|機場:airport 状态|狀態:status 作者:author 简介|簡介|描述:description
  备注|備註:note 品牌:brand 酒店|宾馆|賓館|飯店:hotel 早餐:breakfast 面积|面積:size 单位|單位:unit
  设施|設施:facilities 开业|開業:opened 装修|裝修:renovated 客房数|客房數|房间数:rooms 点评|评论|評論:reviews
  入住:checkIn 退房:checkOut`

const GLOSSARY = TERMS.trim()
  .split(/\s+/)
  .map((entry) => entry.split(':') as [string, string])
  .map(([terms, word]) => ({ pattern: new RegExp(terms, 'g'), word }))

/** Puts English for the Chinese terms that headers and labels commonly have. */
export function translateTerms(text: string): string {
  if (!/\p{Script=Han}/u.test(text)) return text
  return GLOSSARY.reduce((result, { pattern, word }) => result.replace(pattern, ` ${word} `), text)
}
