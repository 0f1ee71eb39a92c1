beltwatch_layer(engine
  PUBLIC beltwatch_core
  PRIVATE OnnxRuntime)
