<?xml version="1.0" encoding="utf-8"?>
<Envelope>
  <Cube>
    <Cube time="2027-03-01">
      <Cube currency="USD" rate="1.125"/>
      <Cube currency="JPY" rate="170.5"/>
    </Cube>
  </Cube>
</Envelope>
