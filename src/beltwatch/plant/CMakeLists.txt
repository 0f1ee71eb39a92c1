beltwatch_layer(plant
  PUBLIC beltwatch_store
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::Asio PkgConfig::Mosquitto prometheus-cpp::core
  TEST test_support PkgConfig::Asio)
