beltwatch_layer(enhance
  PUBLIC beltwatch_engine beltwatch_model
  TEST test_support)
