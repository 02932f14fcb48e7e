<?xml version="1.0" encoding="utf-8"?>
<ValCurs Date="01.03.2027">
  <Valute><CharCode>USD</CharCode><Nominal>1</Nominal><Value>80,5000</Value></Valute>
  <Valute><CharCode>JPY</CharCode><Nominal>100</Nominal><Value>52,2500</Value></Valute>
</ValCurs>
