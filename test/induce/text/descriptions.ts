import { seeded } from '../../support/random.ts'

/** A text in which each `{field:value}` is a labelled value. */
export function labelled(marked: string) {
  const spans: { field: string; start: number; end: number }[] = []
  const record: Record<string, string> = {}
  let text = ''
  for (const [index, part] of marked.split(/[{}]/).entries()) {
    if (index % 2 === 1) {
      const [, field, value] = part.match(/^(\w+):(.*)$/s)
      spans.push({ field, start: text.length, end: text.length + value.length })
      record[field] = value
      text += value
    } else text += part
  }
  return { text, spans, record }
}

function generated(sentencesOf) {
  return (count: number, seed: number) => {
    const random = seeded(seed)
    return Array.from({ length: count }, () => labelled(sentencesOf(random)))
  }
}

/** Each has decoys: a second time, a second number and a second name. A quarter name no host. */
export const english = generated(({ pick, int, shuffle, chance }) => {
  const word = () =>
    pick([...'BDFGHKLMNPRSTV']) + pick(['al', 'en', 'or', 'ist', 'um']) + pick(['a', 'o', 'ek', 'son', 'ini'])
  const time = (from, to) => `${int(from, to)}:${pick(['00', '15', '30', '45'])}`
  const [checkIn, rooms, host] = [
    `{checkIn:${time(12, 18)}}`,
    `{rooms:${int(8, 400)}}`,
    `{host:${word()} ${word()}}`,
  ]
  return shuffle([
    pick([`Check-in is from ${checkIn} daily.`, `Guests may arrive after ${checkIn}, with a passport.`]),
    pick([`Check-out is by ${time(10, 13)} daily.`, `The bar opens at ${time(12, 18)}, with live music.`]),
    pick([`The house has ${rooms} rooms.`, `All ${rooms} bedrooms face the garden.`]),
    `It lies ${int(8, 400)} metres from ${word()} ${word()} station.`,
    chance(0.75)
      ? pick([`Your host ${host} speaks French.`, `It is run by ${host} and family.`])
      : 'Pets are welcome.',
  ]).join(' ')
})

export const chinese = generated(({ pick, int, shuffle }) => {
  const city = `{city:${pick(['北京', '上海', '杭州', '成都', '南京', '西安', '广州', '苏州', '武汉', '青岛'])}}`
  const [checkIn, rooms] = [`{checkIn:${int(12, 18)}:${pick(['00', '30'])}}`, `{rooms:${int(20, 600)}}`]
  return shuffle([
    pick([`酒店位于${city}市中心，交通便利。`, `本店坐落在${city}，环境优美。`]),
    pick([`入住时间为${checkIn}以后。`, `客人可于${checkIn}起办理入住。`]),
    `退房时间为${int(10, 13)}:00之前。`,
    pick([`共有客房${rooms}间。`, `拥有${rooms}间客房。`]),
    `距离火车站${int(20, 600)}米。`,
  ]).join('')
})

export const vietnamese = generated(({ pick, int, shuffle }) => {
  const street = `{street:${pick(['Trần', 'Nguyễn', 'Lê', 'Phạm', 'Đinh'])} ${pick(['Phú', 'Huệ', 'Hưng Đạo', 'Lợi', 'Tiên Hoàng'])}}`
  const price = `{price:${int(300, 990)}.000}`
  return shuffle([
    pick([`Khách sạn nằm trên đường ${street}, gần biển.`, `Nhà nghỉ ở phố ${street} rất yên tĩnh.`]),
    pick([`Giá phòng từ ${price} đồng một đêm.`, `Mỗi đêm chỉ ${price} đồng.`]),
    `Bữa sáng thêm ${int(50, 190)}.000 đồng.`,
    `Cách chợ ${pick(['Bến Thành', 'Đông Ba', 'Hàn'])} ${int(2, 9)} km.`,
  ]).join(' ')
})
