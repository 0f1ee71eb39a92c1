beltwatch_layer(detect
  PUBLIC beltwatch_engine beltwatch_model
  TEST test_support)
