beltwatch_layer(engine
  PUBLIC beltwatch_core
  PRIVATE OnnxRuntime
  TEST test_support beltwatch_model)
