beltwatch_layer(pipeline
  PUBLIC beltwatch_detect
  TEST test_support)
