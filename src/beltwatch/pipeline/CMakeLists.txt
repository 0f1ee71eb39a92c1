beltwatch_layer(pipeline
  PUBLIC beltwatch_detect beltwatch_track
  TEST test_support beltwatch_simulate)
