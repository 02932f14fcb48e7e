<?xml version="1.0" encoding="utf-8"?>
<DataSet>
  <Body>
    <OrigCurrency>RON</OrigCurrency>
    <Cube date="2027-03-01">
      <Rate currency="EUR">5.05</Rate>
      <Rate currency="JPY" multiplier="100">2.9</Rate>
    </Cube>
  </Body>
</DataSet>
