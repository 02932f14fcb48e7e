<?xml version="1.0" encoding="utf-8"?>
<rates>
  <date>01.03.2027</date>
  <item><title>USD</title><description>505.5</description><quant>1</quant></item>
  <item><title>AMD</title><description>13.25</description><quant>10</quant></item>
</rates>
