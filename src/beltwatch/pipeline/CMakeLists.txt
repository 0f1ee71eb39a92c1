beltwatch_layer(pipeline
  PUBLIC beltwatch_detect beltwatch_enhance beltwatch_track
  TEST test_support beltwatch_simulate)
