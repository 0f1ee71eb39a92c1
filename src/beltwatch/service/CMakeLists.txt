beltwatch_layer(service
  PUBLIC beltwatch_alarm beltwatch_pipeline beltwatch_plant beltwatch_store
  PRIVATE beltwatch_media beltwatch_simulate nlohmann_json::nlohmann_json spdlog::spdlog
          tomlplusplus::tomlplusplus
  TEST test_support nlohmann_json::nlohmann_json)
