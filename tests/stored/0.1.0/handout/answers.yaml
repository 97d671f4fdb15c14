set: sc0b3cd180
surprise:
  likely: 0.4
  middling: 1.218
  rare: 4.059
  more_informative: 0.17
extremes:
  width: 90.802
  order: It does not
