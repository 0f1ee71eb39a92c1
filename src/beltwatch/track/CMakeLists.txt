beltwatch_layer(track
  PUBLIC beltwatch_imaging
  TEST test_support beltwatch_simulate)
