beltwatch_layer(evaluate
  PUBLIC beltwatch_dataset beltwatch_pipeline
  TEST test_support)
