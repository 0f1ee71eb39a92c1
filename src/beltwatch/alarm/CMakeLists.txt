beltwatch_layer(alarm
  PUBLIC beltwatch_core
  PRIVATE nlohmann_json::nlohmann_json
  TEST test_support)
