beltwatch_layer(evaluate
  PUBLIC beltwatch_dataset beltwatch_pipeline
  PRIVATE nlohmann_json::nlohmann_json
  TEST test_support)
