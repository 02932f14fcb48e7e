# yaml-language-server: $schema=../../schema/template.schema.json
# A form that is answered with an HTML table for each currency.
name: rates-cbsl
label: Central Bank of Sri Lanka
locale: en
timezone: Asia/Colombo
discover:
  type: form
  url: https://www.cbsl.gov.lk/cbsl_custom/exrates/exrates_results.php
  contentType: application/x-www-form-urlencoded
  body: "lookupPage=lookup_daily_exchange_rates.php&rangeType=dates&txtStart={start}&txtEnd={end}&\
    submit_button=Submit&chk_cur[]=AUD~Australian+Dollar&chk_cur[]=BHD~Bahrain+Dinar&\
    chk_cur[]=BDT~Bangladesh+Taka&chk_cur[]=BRL~Brazil+Real&chk_cur[]=BND~Brunei+Dollar&\
    chk_cur[]=CAD~Canadian+Dollar&chk_cur[]=CNH~Chinese+Yuan+(Offshore)&\
    chk_cur[]=CNY~Chinese+Yuan+(Renminbi)&chk_cur[]=CZK~Czechoslovak+Koruna&chk_cur[]=DKK~Danish+Kroner&\
    chk_cur[]=EGP~Egypt+Pound&chk_cur[]=EUR~Euro&chk_cur[]=GHS~Ghana+Cedi&\
    chk_cur[]=XAU~Gold+(per+Troy+oz.)&chk_cur[]=HKD~Hong+Kong+Dollar&chk_cur[]=HUF~Hungary+Forint&\
    chk_cur[]=INR~Indian+Rupee&chk_cur[]=IDR~Indonesian+Rupiah&chk_cur[]=IRR~Iran+Rial&\
    chk_cur[]=JPY~Japanese+Yen&chk_cur[]=JOD~Jordan+Dinar&chk_cur[]=KES~Kenya+Shillings&\
    chk_cur[]=KRW~Korean+Won&chk_cur[]=KWD~Kuwait+Dinar&chk_cur[]=MOP~Macau+Pataca&\
    chk_cur[]=MYR~Malaysia++Ringgit&chk_cur[]=MVR~Maldivian+Rufiya&chk_cur[]=MUR~Mauritius+Rupee&\
    chk_cur[]=MMK~Myanmar++Kyat&chk_cur[]=NPR~Nepal+Rupee&chk_cur[]=RON~New+Romania+Leu&\
    chk_cur[]=NZD~New+Zealand+Dollar&chk_cur[]=NGN~Nigeria+Naira&chk_cur[]=NOK~Norwegian+Kroner&\
    chk_cur[]=OMR~Oman+Rial&chk_cur[]=PKR~Pakistan+Rupee&chk_cur[]=PGK~Papua+New+Guinea+Kina&\
    chk_cur[]=PHP~Philippines+Peso&chk_cur[]=PLN~Poland+Zloty&chk_cur[]=QAR~Qatar+Riyal&\
    chk_cur[]=RUB~Russia+Rouble&chk_cur[]=SAR~Saudi+Arabian+Riyal&chk_cur[]=SCR~Seychelles+Rupee&\
    chk_cur[]=SGD~Singapore+Dollar&chk_cur[]=SBD~Solomon+Island+Dollar&chk_cur[]=ZAR~South+African+Rand&\
    chk_cur[]=GBP~Sterling+Pound&chk_cur[]=SEK~Swedish+Kroner&chk_cur[]=CHF~Swiss+Franc&\
    chk_cur[]=TWD~Taiwan+Dollar&chk_cur[]=THB~Thailand+Baht&chk_cur[]=AED~UAE++Dirham&\
    chk_cur[]=USD~US+Dollar&chk_cur[]=VND~Vietnam+Dong&chk_cur[]=ZMW~Zambia+Kwacha+(New)"
  params:
    start: { fromDate: today-14, days: 1 }
    end: { fromDate: today, days: 1 }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [Date], css: table.rates }
    fields:
      day: { column: Date, type: date }
      base: { heading: "th:nth-child(2)", regex: '^1 (\w+)', type: currency, facet: true }
      quote: { value: LKR, type: currency, facet: true }
      rate: { column: 1, type: number }
tests:
  - file: ../pages/rates/cbsl.html
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: LKR, rate: 300.5 }
        - { day: 2027-03-01, base: EUR, quote: LKR, rate: 338.25 }
