beltwatch_layer(core
  PUBLIC fmt::fmt opencv_core Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json opencv_geometry tomlplusplus::tomlplusplus ZLIB::ZLIB
  TEST test_support)
