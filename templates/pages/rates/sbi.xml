<?xml version="1.0" encoding="utf-8"?>
<Group>
  <TimeSeries ID="4055"><Entry><Date>3/1/2027 12:00:00 AM</Date><Value>125.5</Value></Entry></TimeSeries>
  <TimeSeries ID="4064"><Entry><Date>3/1/2027 12:00:00 AM</Date><Value>142.25</Value></Entry></TimeSeries>
</Group>
